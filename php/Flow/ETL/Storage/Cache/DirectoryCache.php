<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Foundation\Exception\CacheException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Warnings;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Path;

/**
 * A cache that outlives the process: a file for each id, which only its owner can read.
 *
 * @internal
 */
final class DirectoryCache implements Cache
{
    private const OWNER_ONLY = 0o700;
    private const GROUP_AND_OTHERS = 0o077;

    /** @param string|Path|null $directory null for one of this user's own in the temporary directory */
    public function __construct(
        private readonly string|Path|null $directory = null,
    ) {}

    public function find(string $id): ?CacheEntry
    {
        $path = $this->path($id);
        clearstatcache();

        return is_file($path) ? new CacheFile($path) : null;
    }

    public function draft(string $id, Schema $schema): CacheDraft
    {
        $path = $this->path($id);
        self::create(dirname($path));

        return new CacheFileDraft($path, $schema);
    }

    public function delete(string $id): void
    {
        $path = $this->path($id);

        try {
            Warnings::toException("Cannot remove the cache file \"{$path}\"", static fn(): bool => unlink($path));
        } catch (RuntimeException $failure) {
            clearstatcache();

            if (file_exists($path)) {
                throw $failure;
            }
        }
    }

    /** The id is hashed, so that any text is a safe file name. */
    private function path(string $id): string
    {
        $directory = $this->directory === null ? self::ownDirectory() : Path::from($this->directory)->location();

        return "{$directory}/" . hash('sha256', $id) . '.flowcache';
    }

    /** Everyone can write to the temporary directory, so someone else may have made this one first. */
    private static function ownDirectory(): string
    {
        // The owner of a new file tells who we are without the posix extension.
        $user = Warnings::toException('Cannot create a temporary file', static function (): int|false {
            $probe = tmpfile();

            return $probe === false ? false : fstat($probe)['uid'] ?? false;
        });
        $directory = sys_get_temp_dir() . "/flow-cache-{$user}";
        self::create($directory);

        if (
            is_link($directory)
            || fileowner($directory) !== $user
            || ((int) fileperms($directory) & self::GROUP_AND_OTHERS) !== 0
        ) {
            throw CacheException::notPrivate($directory);
        }

        return $directory;
    }

    private static function create(string $directory): void
    {
        try {
            clearstatcache();
            Warnings::toException(
                "Cannot create the cache directory \"{$directory}\"",
                static fn(): bool => is_dir($directory) || mkdir($directory, self::OWNER_ONLY, recursive: true),
            );
        } catch (RuntimeException $failure) {
            // Another process may have been quicker.
            if (!is_dir($directory)) {
                throw $failure;
            }
        }
    }
}
