<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path;
use Flow\Filesystem\SourceStream;
use Flow\Filesystem\Stream\Handle;
use Flow\Filesystem\Stream\HandleSource;
use Flow\Filesystem\Stream\Sink;

/**
 * What PHP's file functions do alike on a disk and behind a stream wrapper.
 *
 * @internal
 */
abstract class PhpFiles implements DirectoryStore
{
    protected readonly Warnings $warnings;

    public function __construct()
    {
        $this->warnings = new Warnings();
    }

    public function createDirectory(string $path): bool
    {
        if ($this->warnings->during(static fn(): bool => mkdir($path))) {
            return true;
        }

        $failure = $this->failure('create the directory', $path);

        // Asking again is not enough: another process may have removed the directory since.
        $wasThere = $this->warnings->reason() === 'File exists';

        return $this->isDirectory($path) || $wasThere && !$this->isObstacle($path) ? false : throw $failure;
    }

    public function exists(string $path): bool
    {
        clearstatcache();

        return $this->warnings->during(static fn(): bool => file_exists($path) || is_link($path));
    }

    public function fileNames(string $directory): array
    {
        return $this->names($directory);
    }

    public function identity(): string
    {
        return 'php';
    }

    public function isDirectory(string $path): bool
    {
        clearstatcache();

        return $this->warnings->during(static fn(): bool => is_dir($path));
    }

    public function levels(string $directory): array
    {
        $level = [[], []];

        foreach ($this->names($directory) as $name) {
            $level[(int) $this->isDirectory("{$directory}/{$name}")][] = $name;
        }

        return [$directory => [$level[0], $level[1]]];
    }

    public function move(string $from, string $to): void
    {
        if (!$this->warnings->during(static fn(): bool => rename($from, $to))) {
            throw $this->failure('move a file to', $to);
        }
    }

    public function moveIfAbsent(string $from, string $to): bool
    {
        if ($this->exists($to)) {
            return false;
        }

        $this->move($from, $to);

        return true;
    }

    public function names(string $directory): array
    {
        $names = $this->scan($directory);

        if ($names !== false) {
            return array_values(array_diff($names, ['.', '..']));
        }

        $failure = $this->failure('list the directory', $directory);

        // Asking again is not enough: another process may have created the directory since.
        $isMissing = $this->warnings->reason() === 'No such file or directory' || !$this->isDirectory($directory);

        return $isMissing ? [] : throw $failure;
    }

    public function open(string $path): SourceStream
    {
        return new HandleSource(Path::from($path), $path);
    }

    public function remove(string $path): void
    {
        if ($this->warnings->during(static fn(): bool => unlink($path))) {
            return;
        }

        $failure = $this->failure('remove', $path);

        if ($this->exists($path)) {
            throw $failure;
        }
    }

    public function removeDirectory(string $path): bool
    {
        return $this->warnings->during(static fn(): bool => rmdir($path));
    }

    public function size(string $path): ?int
    {
        clearstatcache();

        return $this->warnings->during(static fn(): ?int => is_file($path) ? (int) filesize($path) : null);
    }

    public function write(string $path): DestinationStream
    {
        return Sink::of(Path::from($path), Handle::open($path, 'wb'));
    }

    protected function failure(string $action, string $path): RuntimeException
    {
        return RuntimeException::cannot($action, $path, $this->warnings->reason());
    }

    /** @return list<string>|false */
    abstract protected function scan(string $directory): array|false;

    /** Whether something other than a directory has this name. */
    private function isObstacle(string $path): bool
    {
        clearstatcache();

        return !in_array(
            $this->warnings->during(static fn(): string|false => filetype($path)),
            [false, 'dir'],
            strict: true,
        );
    }
}
