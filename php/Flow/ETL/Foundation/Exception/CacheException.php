<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

use Throwable;

final class CacheException extends RuntimeException
{
    /** @internal */
    public static function missing(string $id): self
    {
        return new self(
            "Nothing is cached as \"{$id}\". Run a frame with cache() first, or give from_cache() a fallback extractor.",
        );
    }

    /** @internal */
    public static function damaged(string $path, string $reason, ?Throwable $previous = null): self
    {
        return new self(
            "The cache file \"{$path}\" is damaged: {$reason}. Delete it, or cache the rows again.",
            previous: $previous,
        );
    }

    /** @internal */
    public static function unknownVersion(string $path, int $version, int $known): self
    {
        return new self(
            "The cache file \"{$path}\" has format version {$version}, but this release reads versions up to {$known}. Upgrade the library, or cache the rows again.",
        );
    }

    /** @internal */
    public static function lost(string $name): self
    {
        return new self(
            "The cached batch \"{$name}\" expired, was evicted or was replaced while its rows were read. Run again.",
        );
    }

    /** @internal */
    public static function notTaken(string $name): self
    {
        return new self(
            "The cache did not keep the rows of \"{$name}\". Give it more room or time, or store smaller batches.",
        );
    }

    /** @internal */
    public static function notPrivate(string $directory): self
    {
        return new self(
            "The cache directory \"{$directory}\" is not private to this user. Remove it, or choose another with cacheDir().",
        );
    }
}
