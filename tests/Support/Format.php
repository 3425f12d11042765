<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use Closure;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/** A file format's reader and writer. In the paths given to it, `.ext` stands for its extension. */
final class Format
{
    /**
     * @param bool $isTable false if a file holds one column of strings, called `text`
     * @param bool $marksItsEnd whether a file that breaks off inside a record can be told from a whole one
     * @param list<string> $leavesToPhp the ordinary columns whose types the engine neither reads nor writes
     */
    public function __construct(
        public readonly string $extension,
        private readonly Closure $reader,
        private readonly Closure $writer,
        public readonly bool $storesTypes = false,
        public readonly bool $isTable = true,
        public readonly bool $isNative = true,
        public readonly bool $marksItsEnd = false,
        public readonly array $leavesToPhp = [],
        public readonly bool $keepsRowsOfNulls = true,
    ) {}

    public function from(string $path, Filesystem $filesystem = new NativeLocalFilesystem()): FileExtractor
    {
        return ($this->reader)($this->name($path), filesystem: $filesystem);
    }

    public function name(string $path): string
    {
        return str_replace('.ext', ".{$this->extension}", $path);
    }

    public function to(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem()): FileLoader
    {
        return ($this->writer)(is_string($path) ? $this->name($path) : $path, filesystem: $filesystem);
    }
}
