<?php

declare(strict_types=1);

namespace Flow\Filesystem\Local;

use Exception;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Lock;
use Flow\Native\Disk;

/** PHP's file functions: local disks, and stream wrappers as far as they go (no locks, links or syncs). */
final class NativeLocalFilesystem implements Filesystem
{
    private readonly Warnings $warnings;

    public function __construct()
    {
        $this->warnings = new Warnings();
    }

    public function append(string $path, string $bytes): void
    {
        if (
            $this->warnings->during(static fn(): int|false => file_put_contents($path, $bytes, FILE_APPEND)) !== strlen(
                $bytes,
            )
        ) {
            throw $this->failure('write to', $path);
        }
    }

    /** @internal Unlike names(), it tells a directory that is missing from one that is empty. */
    public function canList(string $directory): bool
    {
        return $this->scan($directory) !== false;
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

    public function isDirectory(string $path): bool
    {
        clearstatcache();

        return $this->warnings->during(static fn(): bool => is_dir($path));
    }

    public function isLink(string $path): bool
    {
        clearstatcache();

        return $this->warnings->during(static fn(): bool => is_link($path));
    }

    public function lock(string $directory): Lock|false|null
    {
        if (!self::isLocal($directory)) {
            return null;
        }

        // Mode "e" keeps programs that this process starts from inheriting the lock.
        $handle = $this->warnings->during(static fn(): mixed => fopen($directory, 're'));

        if (!is_resource($handle)) {
            return $this->warnings->reason() !== 'No such file or directory' && $this->exists($directory)
                ? null
                : false;
        }

        $isHeld = 0;

        if (!flock($handle, LOCK_EX | LOCK_NB, $isHeld)) {
            return $isHeld === 1 ? false : null;
        }

        // Whoever held the lock until now may have removed the directory, and another may have made it anew.
        clearstatcache();
        $current = $this->warnings->during(static fn(): int|false => fileinode($directory));

        return $current === (fstat($handle)['ino'] ?? null) ? new Lock($handle) : false;
    }

    public function move(string $from, string $to): void
    {
        if (!$this->warnings->during(static fn(): bool => rename($from, $to))) {
            throw $this->failure('move a file to', $to);
        }
    }

    public function moveIfAbsent(string $from, string $to): bool
    {
        // Unlike rename(), link() refuses a name that is taken. Shared hosts often disable it.
        if (
            self::isLocal($to)
            && function_exists('link')
            && $this->warnings->during(static fn(): bool => link($from, $to))
        ) {
            // The file has its new name whether or not the old one can be dropped.
            $this->warnings->during(static fn(): bool => unlink($from));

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
        $names = $this->scan($directory);

        if ($names !== false) {
            return array_values(array_diff($names, ['.', '..']));
        }

        $failure = $this->failure('list the directory', $directory);

        // Asking again is not enough: another process may have created the directory since.
        $isMissing = $this->warnings->reason() === 'No such file or directory' || !$this->isDirectory($directory);

        return $isMissing ? [] : throw $failure;
    }

    public function read(string $path): string
    {
        $bytes = $this->warnings->during(static fn(): string|false => file_get_contents($path));

        return $bytes === false ? throw $this->failure('read', $path) : $bytes;
    }

    public function realPath(string $path): ?string
    {
        // PHP remembers where links led, also after another process has changed them.
        clearstatcache(clear_realpath_cache: true, filename: rtrim($path, '/'));
        $resolved = $this->warnings->during(static fn(): string|false => realpath($path));

        return $resolved === false ? null : $resolved;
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

    /** @return list<string>|false */
    private function scan(string $directory): array|false
    {
        if (self::isLocal("{$directory}/")) {
            return $this->warnings->during(static fn(): array|false => scandir("{$directory}/", SCANDIR_SORT_NONE));
        }

        // The AWS SDK lists as it goes, and throws at the store's refusal. scandir() would then never return.
        try {
            return $this->warnings->during(static function () use ($directory): array|false {
                $handle = opendir("{$directory}/");

                if ($handle === false) {
                    return false;
                }

                $names = [];

                while (($name = readdir($handle)) !== false) {
                    $names[] = $name;
                }

                return $names;
            });
        } catch (Exception $failure) {
            throw RuntimeException::cannot(
                'list the directory',
                $directory,
                rtrim($failure->getMessage(), '.'),
                $failure,
            );
        }
    }

    /** @return ?string why it failed */
    private function syncOne(string $path): ?string
    {
        return $this->warnings->during(static fn(): bool => ($handle = fopen($path, 'r')) !== false && fsync($handle))
            ? null
            : $this->warnings->reason();
    }

    private static function isLocal(string $path): bool
    {
        return str_starts_with($path, '/');
    }

    private function failure(string $action, string $path): RuntimeException
    {
        return RuntimeException::cannot($action, $path, $this->warnings->reason());
    }
}
