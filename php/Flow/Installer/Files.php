<?php

declare(strict_types=1);

namespace Flow\Installer;

use FilesystemIterator;
use Flow\ETL\Foundation\Warnings;

/**
 * File operations that fail with the system's reason.
 *
 * @internal
 */
final class Files
{
    public static function read(string $file): string
    {
        return Warnings::toException("Cannot read {$file}", static fn(): string|false => file_get_contents($file));
    }

    /** By a rename: writing over a library crashes the processes that have it loaded. */
    public static function write(string $file, string $content): void
    {
        $draft = $file . '.' . bin2hex(random_bytes(4));

        try {
            Warnings::toException(
                "Cannot write {$file}",
                static fn(): bool => (
                    file_put_contents($draft, $content) !== false
                    && chmod($draft, 0o644)
                    && rename($draft, $file)
                ),
            );
        } finally {
            self::remove($draft);
        }
    }

    /** Whether files can be put into the directory, once it is created if need be. */
    public static function canWriteIn(string $directory): bool
    {
        return file_exists($directory) || dirname($directory) === $directory
            ? is_dir($directory) && is_writable($directory)
            : self::canWriteIn(dirname($directory));
    }

    /** @return string its absolute path */
    public static function createDirectory(string $directory, int $mode = 0o755): string
    {
        return Warnings::toException("Cannot create {$directory}", static fn(): string|false => is_dir($directory)
            || mkdir($directory, $mode, true)
                ? realpath($directory)
                : false);
    }

    public static function remove(string $path): void
    {
        if (is_link($path) || is_file($path)) {
            unlink($path);
        } elseif (is_dir($path)) {
            foreach (new FilesystemIterator($path) as $entry) {
                self::remove((string) $entry);
            }

            rmdir($path);
        }
    }
}
