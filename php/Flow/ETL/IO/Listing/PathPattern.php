<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Listing;

use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\IO\Partition\PartitionPath;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;

/**
 * A source path, split into a literal root and the segments that are matched below it.
 *
 * @internal
 */
final class PathPattern
{
    /**
     * @param string $root a directory, or the one file if there are no segments
     * @param list<Segment> $segments the last one matches files
     * @param ?list<string> $extensions set if the path names a directory
     */
    private function __construct(
        private readonly Path $path,
        public readonly string $root,
        public readonly array $segments,
        private readonly ?array $extensions = null,
    ) {}

    /** @param list<string> $extensions the files that a directory stands for; none for all */
    public static function parse(Path $path, Filesystem $filesystem, array $extensions): self
    {
        if (Endpoint::isOpaque($path) || Endpoint::isWeb($path)) {
            return new self($path, $path->path(), []);
        }

        $texts = explode('/', rtrim($path->path(), '/'));
        $root = array_shift($texts);

        // A path that exists as written is not a pattern, whatever characters it holds.
        while (
            $texts !== []
            && (Segment::parse($texts[0])->isLiteral() || $filesystem->exists("{$root}/{$texts[0]}"))
        ) {
            $root .= '/' . array_shift($texts);
        }

        if ($texts !== []) {
            return new self($path, $root, self::segments($texts));
        }

        return (
            $filesystem->isDirectory($path->path())
                ? new self($path, $root, [Segment::parse('**'), Segment::withExtension($extensions)], $extensions)
                : new self($path, $root, [])
        );
    }

    /**
     * @return ?array<array-key, int> for each partition column, how many segments must be matched before its value is
     *                                known; null if only a listing can tell the columns
     */
    public function columnDepths(): ?array
    {
        $depths = array_fill_keys(array_keys($this->rootPartitions()), 0);

        foreach ($this->segments as $index => $segment) {
            $isDirectory = $index < (count($this->segments) - 1);

            if ($isDirectory && !$segment->namesItsColumns()) {
                return null;
            }

            foreach ($segment->columns($isDirectory) as $column) {
                $depths[$column] = $index + 1;
            }
        }

        return $depths;
    }

    public function nothingMatches(): SourcePathException
    {
        return match (true) {
            $this->extensions !== null => SourcePathException::emptyDirectory($this->path->uri(), $this->extensions),
            $this->segments === [] => SourcePathException::missingFile($this->path->uri()),
            default => SourcePathException::unmatchedPattern($this->path->uri()),
        };
    }

    /** @return array<array-key, ?string> */
    public function rootPartitions(): array
    {
        if (Endpoint::isOpaque($this->path)) {
            return [];
        }

        $directories = explode(
            '/',
            $this->segments === []
                ? dirname(Endpoint::isWeb($this->path) ? explode('?', $this->root)[0] : $this->root)
                : $this->root,
        );

        return array_replace([], ...array_map(PartitionPath::parse(...), $directories));
    }

    /**
     * @param list<string> $texts
     *
     * @return list<Segment>
     */
    private static function segments(array $texts): array
    {
        // "**.csv" is short for "**/*.csv", and a final "**" for "**/*".
        $pattern = (string) preg_replace(
            ['~(?<![^/])\*{2,}+(?!/)~', '~(?<![^/])(?:\*{2,}/)+~'],
            ['**/*', '**/'],
            implode('/', $texts),
        );

        return array_map(Segment::parse(...), explode('/', $pattern));
    }
}
