<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\PartitionPath;
use Flow\Filesystem\Path\Wildcards;
use Flow\Filesystem\Store\Store;

/**
 * A source path, split into a literal root and the segments that are matched below it.
 *
 * @internal
 */
final class PathPattern
{
    /**
     * @param string $root a directory, or the one stream if there are no segments
     * @param list<Segment> $segments the last one matches files
     * @param ?string $fileName set if the path names a file, which stands for those appended beside it too
     * @param ?list<string> $extensions set if the path names a directory
     * @param ?string $signature what the format's files with no extension start with
     */
    private function __construct(
        private readonly Path $path,
        public readonly string $root,
        public readonly array $segments,
        public readonly ?string $fileName = null,
        public readonly ?array $extensions = null,
        public readonly ?string $signature = null,
        public readonly bool $refusesTables = false,
    ) {}

    /** Matches this path and nothing else, and does not ask whether it exists. */
    public static function exactly(Path $path): self
    {
        return new self($path, $path->location(), []);
    }

    /** @param list<string> $extensions the files that a directory stands for; none for all, as a listing has it */
    public static function parse(Path $path, Store $store, array $extensions, ?string $signature = null): self
    {
        if (Endpoint::isOpaque($path) || Endpoint::isWeb($path)) {
            return self::exactly($path);
        }

        $tidy = PartitionPath::withSingleSlashes($path->location());

        if ($store instanceof ObjectStore) {
            $store->survey($tidy, TableFormat::logs());
        }

        // A key with "//" can be opened, but not listed.
        if (
            $tidy !== $path->location()
            && !$store->exists($tidy)
            && $store->exists($path->location())
            && !$store->isDirectory($path->location())
        ) {
            return self::exactly($path);
        }

        $texts = explode('/', rtrim($tidy, '/'));
        $root = array_shift($texts);

        // The top of a store lacks its final slash, as that of a disk does.
        $root .= $texts === [] && str_ends_with($root, ':') ? '/' : '';

        // A path that exists as written is not a pattern, whatever characters it holds.
        while ($texts !== [] && (Segment::parse($texts[0])->isLiteral() || $store->exists("{$root}/{$texts[0]}"))) {
            $root .= '/' . array_shift($texts);
        }

        if ($texts !== []) {
            $segments = array_map(Segment::parse(...), Wildcards::split(implode('/', $texts)));

            return new self($path, $root, $segments, refusesTables: $extensions !== []);
        }

        if ($store->isDirectory($tidy)) {
            $segments = [Segment::parse('**'), Segment::withExtension($extensions, orNone: $signature !== null)];

            return new self($path, $root, $segments, null, $extensions, $signature, refusesTables: $extensions !== []);
        }

        $slash = strrpos($root, '/');
        $name = substr($root, (int) $slash + 1);

        return (
            $slash === false
                ? self::exactly($path)
                : new self($path, substr($root, 0, $slash), [Segment::literal($name)], $name)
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

    public function hasValueInFileName(): bool
    {
        return (
            $this->segments !== []
            && $this->segments[count($this->segments) - 1]->columns(isDirectory: false) !== []
        );
    }

    public function location(): string
    {
        return PartitionPath::withSingleSlashes($this->path->location());
    }

    /** @param list<string> $names the path of a file, from the root down */
    public function matches(array $names, int $depth = 0): bool
    {
        $segment = $this->segments[$depth] ?? null;

        if ($segment === null || $names === []) {
            return $segment === null && $names === [];
        }

        if ($segment->isRecursive() && $this->matches($names, $depth + 1)) {
            return true;
        }

        return (
            $segment->match($names[0], isDirectory: count($names) > 1) !== null
            && $this->matches(array_slice($names, 1), $segment->isRecursive() ? $depth : $depth + 1)
        );
    }

    public function nothingMatches(): SourcePathException
    {
        return match (true) {
            $this->extensions !== null => SourcePathException::emptyDirectory($this->path->uri(), $this->extensions),
            $this->fileName !== null => SourcePathException::missingFile($this->path->uri()),
            default => SourcePathException::unmatchedPattern($this->path->uri()),
        };
    }

    /**
     * A directory or a file is the root of its data, and the folders above give no columns. A pattern such as
     * `year=2024/month=*` names partitions, and those right before its first wildcard are among them.
     *
     * @return array<array-key, ?string>
     */
    public function rootPartitions(): array
    {
        $isPattern = $this->segments !== [] && $this->fileName === null && $this->extensions === null;
        $directories = $isPattern ? explode('/', $this->root) : [];
        $partitions = [];

        while (($partition = PartitionPath::parse((string) array_pop($directories))) !== []) {
            $partitions = array_replace($partition, $partitions);
        }

        return $partitions;
    }

    public function uri(): string
    {
        return $this->path->uri();
    }
}
