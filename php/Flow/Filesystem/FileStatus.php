<?php

declare(strict_types=1);

namespace Flow\Filesystem;

use DateTimeImmutable;

/** A file or a directory. */
final class FileStatus
{
    public function __construct(
        public readonly Path $path,
        private readonly bool $isFile,
        public readonly ?int $size = null,
        public readonly ?DateTimeImmutable $lastModifiedAt = null,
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
