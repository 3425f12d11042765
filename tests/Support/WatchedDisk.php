<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use Closure;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\SourceStream;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\LocalDisk;
use Flow\Filesystem\Store\Lock;

/** The local disk, with a hook that runs before each listing and change. */
final class WatchedDisk implements Disk
{
    public function __construct(
        private readonly Closure $before,
        private readonly Disk $local = new LocalDisk(),
    ) {}

    public function append(string $path, string $bytes): void
    {
        $this->step('append', $path)->append($path, $bytes);
    }

    public function createDirectory(string $path): bool
    {
        return $this->step('createDirectory', $path)->createDirectory($path);
    }

    public function exists(string $path): bool
    {
        return $this->local->exists($path);
    }

    public function isDirectory(string $path): bool
    {
        return $this->local->isDirectory($path);
    }

    public function isLink(string $path): bool
    {
        return $this->local->isLink($path);
    }

    public function lock(string $directory): Lock|false|null
    {
        return $this->step('lock', $directory)->lock($directory);
    }

    public function lockFile(string $path): Lock|false|null
    {
        return $this->local->lockFile($path);
    }

    public function move(string $from, string $to): void
    {
        $this->step('move', $to)->move($from, $to);
    }

    public function moveIfAbsent(string $from, string $to): bool
    {
        return $this->step('moveIfAbsent', $to)->moveIfAbsent($from, $to);
    }

    public function names(string $directory): array
    {
        return $this->step('names', $directory)->names($directory);
    }

    public function realPath(string $path): ?string
    {
        return $this->local->realPath($path);
    }

    public function remove(string $path): void
    {
        // Giving up a lock changes no data.
        (basename($path) === 'lock' ? $this->local : $this->step('remove', $path))->remove($path);
    }

    public function removeDirectory(string $path): bool
    {
        return $this->local->removeDirectory($path);
    }

    public function sync(array $paths): void
    {
        foreach ($paths as $path) {
            $this->step('sync', $path)->sync([$path]);
        }
    }

    public function create(string $path): DestinationStream
    {
        return $this->local->create($path);
    }

    public function fileNames(string $directory): array
    {
        return $this->names($directory);
    }

    public function identity(): string
    {
        return $this->local->identity();
    }

    public function levels(string $directory): array
    {
        return $this->step('names', $directory)->levels($directory);
    }

    public function open(string $path): SourceStream
    {
        return $this->local->open($path);
    }

    public function size(string $path): ?int
    {
        return $this->local->size($path);
    }

    public function write(string $path): DestinationStream
    {
        return $this->local->write($path);
    }

    private function step(string $method, string $path): Disk
    {
        ($this->before)($method, $path);

        return $this->local;
    }
}
