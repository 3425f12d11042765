<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

use Flow\Filesystem\Exception\InvalidSchemeException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;

/** @internal */
final class Stores
{
    public static function assertSupports(Filesystem $filesystem, Path $path): void
    {
        if (!$filesystem->supports($path)) {
            throw new InvalidSchemeException($path->protocol(), $filesystem->mount()->protocol);
        }
    }

    /** @return array{Store, Path} the store that holds a filesystem's path, and what the path is called there */
    public static function locate(Filesystem $filesystem, Path $path): array
    {
        self::assertSupports($filesystem, $path);

        return (
            $filesystem instanceof StoreProvider
                ? $filesystem->locate($path)
                : [new FilesystemStore($filesystem, $path), $path]
        );
    }

    /** Removes a file, a link or a directory, and tells whether it is gone. Links are not followed. */
    public static function removeTree(Store $store, string $path, bool $recursive = true): bool
    {
        if (!$store->isDirectory($path) || $store instanceof Disk && $store->isLink($path)) {
            $store->remove($path);

            return true;
        }

        foreach ($recursive ? array_diff($store->names($path), ['']) : [] as $name) {
            self::removeTree($store, "{$path}/{$name}");
        }

        return $store->removeDirectory($path) || !$store->exists($path);
    }
}
