<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\Foundation\OpenBasedir;
use Flow\ETL\IO\Layout\Partition\RunId;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Store;

/**
 * Finds what a path with no wildcard stands for: one stream, or a file and those that were appended beside it.
 *
 * @internal
 */
final class FileWalk
{
    public function __construct(
        private readonly PathPattern $pattern,
        private readonly Store $store,
        private readonly Tree $tree,
    ) {}

    /** @return ?list<Entry> in reading order; null if there is no such file */
    public function files(): ?array
    {
        [$root, $name] = [$this->pattern->root, $this->pattern->fileName];

        if ($name === null) {
            return [new Entry($this->allowed($root), 0, [])];
        }

        $this->allowed("{$root}/{$name}");
        $this->tree->read([$root]);
        $files = [];

        foreach ($this->tree->contents($root)[0] as $found) {
            $path = $found === '' ? throw SourcePathException::doubleSlash($root) : $this->allowed("{$root}/{$found}");
            $files[$path] = new Entry($path, 1, []);
        }

        return $files === [] ? null : RunId::inReadingOrder($files);
    }

    private function allowed(string $path): string
    {
        if ($this->store instanceof Disk) {
            OpenBasedir::check($path);
        }

        return $path;
    }
}
