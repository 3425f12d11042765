<?php

declare(strict_types=1);

namespace Flow\Filesystem\Local;

use Closure;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Lock;
use Flow\Native\Disk;

/** PHP's file functions: local disks, and stream wrappers as far as they go (no locks, links or syncs). */
final class NativeLocalFilesystem implements Filesystem
{
    private string $warning = '';

    public function append(string $path, string $bytes): void
    {
        if (
            $this->quietly(static fn(): int|false => file_put_contents($path, $bytes, FILE_APPEND)) !== strlen($bytes)
        ) {
            throw $this->failure('write to', $path);
        }
    }

    public function createDirectory(string $path): bool
    {
        if ($this->quietly(static fn(): bool => mkdir($path))) {
            return true;
        }

        $failure = $this->failure('create the directory', $path);

        return $this->isDirectory($path) ? false : throw $failure;
    }

    public function exists(string $path): bool
    {
        clearstatcache();

        return $this->quietly(static fn(): bool => file_exists($path) || is_link($path));
    }

    public function isDirectory(string $path): bool
    {
        clearstatcache();

        return $this->quietly(static fn(): bool => is_dir($path));
    }

    public function isLink(string $path): bool
    {
        clearstatcache();

        return $this->quietly(static fn(): bool => is_link($path));
    }

    public function lock(string $directory): Lock|false|null
    {
        if (!self::isLocal($directory)) {
            return null;
        }

        // Mode "e" keeps programs that this process starts from inheriting the lock.
        $handle = $this->quietly(static fn(): mixed => fopen($directory, 're'));

        if (!is_resource($handle)) {
            return $this->exists($directory) ? null : false;
        }

        $isHeld = 0;

        if (!flock($handle, LOCK_EX | LOCK_NB, $isHeld)) {
            return $isHeld === 1 ? false : null;
        }

        // Whoever held the lock until now may have removed the directory.
        return $this->exists($directory) ? new Lock($handle) : false;
    }

    public function move(string $from, string $to): void
    {
        if (!$this->quietly(static fn(): bool => rename($from, $to))) {
            throw $this->failure('move a file to', $to);
        }
    }

    public function moveIfAbsent(string $from, string $to): bool
    {
        // Unlike rename(), link() refuses a name that is taken. Shared hosts often disable it.
        if (self::isLocal($to) && function_exists('link') && $this->quietly(static fn(): bool => link($from, $to))) {
            // The file has its new name whether or not the old one can be dropped.
            $this->quietly(static fn(): bool => unlink($from));

            return true;
        }

        if ($this->exists($to)) {
            return false;
        }

        $this->move($from, $to);

        return true;
    }

    public function names(string $directory): array
    {
        $names = $this->quietly(static fn(): array|false => scandir("{$directory}/", SCANDIR_SORT_NONE));

        if ($names !== false) {
            return array_values(array_diff($names, ['.', '..']));
        }

        $failure = $this->failure('list the directory', $directory);

        // Asking again is not enough: another process may have created the directory since.
        $isMissing = str_ends_with($this->warning, 'No such file or directory') || !$this->isDirectory($directory);

        return $isMissing ? [] : throw $failure;
    }

    public function read(string $path): string
    {
        $bytes = $this->quietly(static fn(): string|false => file_get_contents($path));

        return $bytes === false ? throw $this->failure('read', $path) : $bytes;
    }

    public function realPath(string $path): ?string
    {
        $resolved = $this->quietly(static fn(): string|false => realpath($path));

        return $resolved === false ? null : $resolved;
    }

    public function remove(string $path): void
    {
        if ($this->quietly(static fn(): bool => unlink($path))) {
            return;
        }

        $failure = $this->failure('remove', $path);

        if ($this->exists($path)) {
            throw $failure;
        }
    }

    public function removeDirectory(string $path): bool
    {
        return $this->quietly(static fn(): bool => rmdir($path));
    }

    public function sync(array $paths): void
    {
        // In portions, between which signal handlers and the time limit get their turn.
        foreach (array_chunk(array_filter($paths, self::isLocal(...)), 128) as $portion) {
            // The extension would not keep to open_basedir.
            $reasons = class_exists(Disk::class, false) && (string) ini_get('open_basedir') === ''
                ? Disk::sync($portion)
                : array_map($this->syncOne(...), $portion);

            foreach (array_combine($portion, $reasons) as $path => $reason) {
                // Some network filesystems cannot sync a directory, and a drop box cannot be opened to try.
                if ($reason !== null && !$this->isDirectory($path)) {
                    throw RuntimeException::cannot('sync', $path, $reason);
                }
            }
        }
    }

    /** @return ?string why it failed */
    private function syncOne(string $path): ?string
    {
        return $this->quietly(static fn(): bool => ($handle = fopen($path, 'r')) !== false && fsync($handle))
            ? null
            : $this->reason();
    }

    private static function isLocal(string $path): bool
    {
        return str_starts_with($path, '/');
    }

    private function failure(string $action, string $path): RuntimeException
    {
        return RuntimeException::cannot($action, $path, $this->reason());
    }

    private function reason(): string
    {
        // PHP's warnings start with the function and its arguments, and end with the system's reason.
        $reason = (string) preg_replace('~^.*(?:: |errno=\d+ )~s', '', $this->warning);

        return $reason === '' ? 'the system gave no reason' : $reason;
    }

    /**
     * Keeps the first warning for failure(), out of sight of the application's error handler.
     *
     * @template T
     *
     * @param Closure(): T $operation
     *
     * @return T
     */
    private function quietly(Closure $operation): mixed
    {
        $this->warning = '';

        set_error_handler(function (int $_level, string $message): bool {
            $this->warning = $this->warning === '' ? $message : $this->warning;

            return true;
        });

        try {
            return $operation();
        } finally {
            restore_error_handler();
        }
    }
}
