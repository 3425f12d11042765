<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

/**
 * The databases whose SQL the DBAL and PDO adapters tell apart.
 *
 * @internal
 */
enum Engine
{
    case PostgreSql;
    case Sqlite;
    case MySql;
    case Other;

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
        return $this === self::MySql ? (int) $connection->value('SELECT @@max_allowed_packet') : PHP_INT_MAX;
    }

    /** Whether it has `UPDATE … FROM (VALUES …)`, with columns named `column1`, `column2` and so on. */
    public function joinsValues(Connection $connection): bool
    {
        return $this === self::PostgreSql || $this === self::Sqlite && self::isSqliteAtLeast('3.33', $connection);
    }

    private static function isSqliteAtLeast(string $version, Connection $connection): bool
    {
        return version_compare((string) $connection->value('SELECT sqlite_version()'), $version) >= 0;
    }
}
