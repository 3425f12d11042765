<?php

declare(strict_types=1);

namespace Flow\Filesystem;

/** An entry of a listing, as a filter sees it. */
final class FileStatus
{
    public function __construct(
        public readonly Path $path,
        private readonly bool $isFile,
    ) {}

    public function isDirectory(): bool
    {
        return !$this->isFile;
    }

    public function isFile(): bool
    {
        return $this->isFile;
    }
}
