<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO;

use Doctrine\DBAL\Connection;

/**
 * The databases whose SQL this adapter tells apart.
 *
 * @internal
 */
enum Engine
{
    case PostgreSql;
    case Sqlite;
    case MySql;
    case Other;

    public static function of(Connection $connection): self
    {
        $platform = $connection->getDatabasePlatform();

        // By name, as DBAL 3 and 4 spell SQLite's class differently.
        $classes = strtolower(implode(' ', [$platform::class, ...((array) class_parents($platform))]));

        return match (true) {
            str_contains($classes, '\postgresqlplatform') => self::PostgreSql,
            str_contains($classes, '\sqliteplatform') => self::Sqlite,
            str_contains($classes, '\abstractmysqlplatform') => self::MySql,
            default => self::Other,
        };
    }

    /** How many parameters one statement may have. */
    public function parameterLimit(Connection $connection): int
    {
        return match ($this) {
            self::PostgreSql, self::MySql => 65_535,
            self::Sqlite => self::isSqliteAtLeast('3.32', $connection) ? 32_766 : 999,
            self::Other => 999,
        };
    }

    /** How many bytes one statement may have. */
    public function byteLimit(Connection $connection): int
    {
        return $this === self::MySql ? (int) $connection->fetchOne('SELECT @@max_allowed_packet') : PHP_INT_MAX;
    }

    /** Whether it has `UPDATE … FROM (VALUES …)`, with columns named `column1`, `column2` and so on. */
    public function joinsValues(Connection $connection): bool
    {
        return $this === self::PostgreSql || $this === self::Sqlite && self::isSqliteAtLeast('3.33', $connection);
    }

    private static function isSqliteAtLeast(string $version, Connection $connection): bool
    {
        return version_compare((string) $connection->fetchOne('SELECT sqlite_version()'), $version) >= 0;
    }
}
