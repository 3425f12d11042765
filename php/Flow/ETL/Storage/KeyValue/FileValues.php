<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\KeyValue;

use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;

/** @internal */
final class FileValues implements Values
{
    public function __construct(
        private readonly Filesystem $filesystem,
        private readonly Path $directory,
    ) {}

    public function get(string $name): ?string
    {
        $source = $this->has($name) ? $this->filesystem->readFrom($this->path($name)) : null;

        try {
            return $source?->content();
        } finally {
            $source?->close();
        }
    }

    public function has(string $name): bool
    {
        return $this->filesystem->status($this->path($name)) !== null;
    }

    public function set(string $name, string $bytes): bool
    {
        $this->filesystem->writeTo($this->path($name))->append($bytes)->close();

        return true;
    }

    public function delete(string $name): void
    {
        $this->filesystem->rm($this->path($name));
    }

    private function path(string $name): Path
    {
        return $this->directory->suffix("/{$name}");
    }
}
