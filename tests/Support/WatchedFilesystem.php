<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use Closure;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Lock;

/** The local filesystem, with a record of its listings and changes, and a hook that runs before each. */
final class WatchedFilesystem implements Filesystem
{
    /** @var list<array{string, string}> the method, and the path that it lists or changes */
    public array $steps = [];

    private readonly Filesystem $local;

    public function __construct(
        private readonly ?Closure $before = null,
    ) {
        $this->local = new NativeLocalFilesystem();
    }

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

    /** @return list<string> */
    public function pathsOf(string $method): array
    {
        return array_column(array_filter($this->steps, static fn(array $step): bool => $step[0] === $method), 1);
    }

    public function read(string $path): string
    {
        return $this->local->read($path);
    }

    public function realPath(string $path): ?string
    {
        return $this->local->realPath($path);
    }

    public function remove(string $path): void
    {
        $this->step('remove', $path)->remove($path);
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

    private function step(string $method, string $path): Filesystem
    {
        $this->steps[] = [$method, $path];

        if ($this->before !== null) {
            ($this->before)($method, $path);
        }

        return $this->local;
    }
}
