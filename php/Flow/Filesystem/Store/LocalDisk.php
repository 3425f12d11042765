<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\FileExistsException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path;
use Flow\Filesystem\Stream\Handle;
use Flow\Filesystem\Stream\Sink;
use Flow\Native\Disk as NativeDisk;

/** @internal */
final class LocalDisk extends PhpFiles implements Disk
{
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

    /** The file is written under a hidden name, and gets its own if that is free. */
    public function create(string $path): DestinationStream
    {
        $hidden = dirname($path) . '/.flow-new-' . bin2hex(random_bytes(8));
        $handle = Handle::open($hidden, 'wb');

        return new Sink(
            Path::from($path),
            $handle->write(...),
            function () use ($path, $hidden, $handle): void {
                $handle->close();
                $this->sync([$hidden]);

                if (!$this->moveIfAbsent($hidden, $path)) {
                    throw new FileExistsException(Path::from($path));
                }
            },
            fn(): mixed => $this->remove($hidden),
        );
    }

    public function isLink(string $path): bool
    {
        clearstatcache();

        return $this->warnings->during(static fn(): bool => is_link($path));
    }

    public function lock(string $directory): Lock|false|null
    {
        // Mode "e" keeps programs that this process starts from inheriting the lock.
        $handle = $this->warnings->during(static fn(): mixed => fopen($directory, 're'));

        if (!is_resource($handle)) {
            return $this->warnings->reason() !== 'No such file or directory' && $this->exists($directory)
                ? null
                : false;
        }

        return $this->acquire($directory, $handle, LOCK_EX);
    }

    public function lockFile(string $path): Lock|false|null
    {
        $writable = $this->warnings->during(static fn(): mixed => fopen($path, 'ce'));

        if (is_resource($writable)) {
            return $this->acquire($path, $writable, LOCK_EX);
        }

        // A shared lock is all that NFS gives to those who cannot write, and they only need to wait.
        $readable = $this->warnings->during(static fn(): mixed => fopen($path, 're'));

        if (is_resource($readable)) {
            return $this->acquire($path, $readable, LOCK_SH);
        }

        return $this->isDirectory(dirname($path)) ? null : false;
    }

    public function moveIfAbsent(string $from, string $to): bool
    {
        // Unlike rename(), link() refuses a name that is taken. Shared hosts often disable it.
        if (function_exists('link') && $this->warnings->during(static fn(): bool => link($from, $to))) {
            // The file has its new name whether or not the old one can be dropped.
            $this->warnings->during(static fn(): bool => unlink($from));

            return true;
        }

        return parent::moveIfAbsent($from, $to);
    }

    public function realPath(string $path): ?string
    {
        // PHP remembers where links led, also after another process has changed them.
        clearstatcache(clear_realpath_cache: true, filename: rtrim($path, '/'));
        $resolved = $this->warnings->during(static fn(): string|false => realpath($path));

        return $resolved === false ? null : $resolved;
    }

    public function sync(array $paths): void
    {
        // In portions, between which signal handlers and the time limit get their turn.
        foreach (array_chunk($paths, 128) as $portion) {
            // The extension would not keep to open_basedir.
            $reasons = class_exists(NativeDisk::class, false) && (string) ini_get('open_basedir') === ''
                ? NativeDisk::sync($portion)
                : array_map($this->syncOne(...), $portion);

            foreach (array_combine($portion, $reasons) as $path => $reason) {
                // Some network filesystems cannot sync a directory, and a drop box cannot be opened to try.
                if ($reason !== null && !$this->isDirectory($path)) {
                    throw RuntimeException::cannot('sync', $path, $reason);
                }
            }
        }
    }

    protected function scan(string $directory): array|false
    {
        return $this->warnings->during(static fn(): array|false => scandir("{$directory}/", SCANDIR_SORT_NONE));
    }

    /** @param resource $handle */
    private function acquire(string $path, mixed $handle, int $kind): Lock|false|null
    {
        $isHeld = 0;

        if (!flock($handle, $kind | LOCK_NB, $isHeld)) {
            return $isHeld === 1 ? false : null;
        }

        // Whoever held the lock until now may have removed the path, and another may have made it anew.
        clearstatcache();
        $current = $this->warnings->during(static fn(): int|false => fileinode($path));

        return $current === (fstat($handle)['ino'] ?? null) ? new Lock($handle) : false;
    }

    /** @return ?string why it failed */
    private function syncOne(string $path): ?string
    {
        return $this->warnings->during(static fn(): bool => ($handle = fopen($path, 'r')) !== false && fsync($handle))
            ? null
            : $this->warnings->reason();
    }
}
