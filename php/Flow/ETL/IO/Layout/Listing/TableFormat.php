<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Store\Store;

/**
 * Tables whose log says which of their files count. Their directories also hold deleted and uncommitted rows.
 *
 * @internal
 */
enum TableFormat: string
{
    case Delta = '_delta_log';
    case Hudi = '.hoodie';
    case Iceberg = 'metadata';

    /** @return ?array{self, string} the table that this directory is a partition or the data of, and its root */
    public static function above(string $directory, Store $store): ?array
    {
        while (preg_match('~/(?:data|[^/=]+=[^/]*)$~D', $directory) === 1) {
            $directory = substr($directory, 0, (int) strrpos($directory, '/'));
            $format = self::at($directory, $store);

            if ($format !== null) {
                return [$format, $directory];
            }
        }

        return null;
    }

    /** @param ?list<string> $subdirectories their names, if they are known */
    public static function at(string $directory, Store $store, ?array $subdirectories = null): ?self
    {
        if ($subdirectories === null && $store instanceof ObjectStore) {
            $store
                ->inventory()
                ->probe(array_map(static fn(string $log): string => $store->key("{$directory}/{$log}"), self::logs()));
        }

        foreach (self::cases() as $format) {
            $log = "{$directory}/{$format->value}";
            $hasLog = $subdirectories === null
                ? $store->isDirectory($log)
                : in_array($format->value, $subdirectories, strict: true);

            // Iceberg's log has a name that any directory may have.
            if ($hasLog && ($format !== self::Iceberg || self::holdsIcebergLog($log, $store))) {
                return $format;
            }
        }

        return null;
    }

    /** @return ?array{self, string} the table that this directory is, or is a partition of, and its root */
    public static function holding(string $directory, Store $store): ?array
    {
        $format = self::at($directory, $store);

        if ($format !== null) {
            return [$format, $directory];
        }

        try {
            return str_contains(basename($directory), '=') ? self::above($directory, $store) : null;
        } catch (RuntimeException) {
            // A writer may have rights to its own partition alone.
            return null;
        }
    }

    /** @return list<string> */
    public static function logs(): array
    {
        return array_map(static fn(self $format): string => $format->value, self::cases());
    }

    private static function holdsIcebergLog(string $directory, Store $store): bool
    {
        try {
            $names = $store->fileNames($directory);
        } catch (RuntimeException) {
            return false;
        }

        return preg_grep('~^(?:v\d+|\d+-[0-9a-f-]+)(?:\.gz)?\.metadata\.json(?:\.gz)?$~D', $names) !== [];
    }
}
