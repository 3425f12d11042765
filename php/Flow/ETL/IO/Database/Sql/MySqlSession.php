<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

use Closure;
use PDO;

/**
 * Runs work under the settings that it needs to be exact, and gives the application its own back.
 *
 * @internal
 */
final class MySqlSession
{
    /**
     * @template T
     *
     * @param Closure(): T $work
     *
     * @return T
     */
    public static function around(Connection $connection, Closure $work, bool $writes = false): mixed
    {
        /** @var array<string, ?string> $own */
        $own = $connection->fetchAll(
            'SELECT @@character_set_client AS character_set_client, @@character_set_results AS character_set_results, '
            . '@@collation_connection AS collation_connection, @@sql_mode AS sql_mode',
        )[0];

        // PDO is putting a table and a dot before each name, which not every release of PHP would admit if asked.
        if (array_key_exists('.sql_mode', $own)) {
            return self::without(
                $connection,
                PDO::ATTR_FETCH_TABLE_NAMES,
                static fn(): mixed => self::around($connection, $work, $writes),
                isOn: true,
            );
        }

        $needed = ['character_set_client' => 'utf8mb4', 'character_set_results' => 'utf8mb4'];

        if (!str_starts_with((string) $own['collation_connection'], 'utf8mb4')) {
            $needed['collation_connection'] = 'utf8mb4_general_ci';
        }

        if ($writes && !str_contains((string) $own['sql_mode'], 'STRICT_ALL_TABLES')) {
            $needed['sql_mode'] = ltrim("{$own['sql_mode']},STRICT_ALL_TABLES", ',');
        }

        $changed = array_diff_assoc($needed, $own);
        $settled = static fn(): mixed => self::with($connection, $changed, $own, $work);

        // PDO would paste the values into the SQL, escaped for the character set that it connected with.
        return $writes || $changed !== []
            ? self::without($connection, PDO::ATTR_EMULATE_PREPARES, $settled)
            : $settled();
    }

    /**
     * Holds the session at the offset that its zone has at present. `NOW()` stays as it was, and no hour comes twice.
     *
     * @param Closure(int): void $work gets the seconds east of UTC
     */
    public static function atFixedOffset(Connection $connection, Closure $work): void
    {
        /** @var array{string, int|string} $now */
        $now = $connection->fetchAll(
            'SELECT @@time_zone, TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW())',
            byName: false,
        )[0];
        $offset = (int) $now[1];

        self::with(
            $connection,
            ['time_zone' => ($offset < 0 ? '-' : '+') . gmdate('H:i', abs($offset))],
            ['time_zone' => $now[0]],
            static fn(): mixed => $work($offset),
        );
    }

    public static function isInUtc(Connection $connection): bool
    {
        return (
            (int) $connection->value(
                "SELECT @@time_zone IN ('+00:00', 'UTC') OR (@@time_zone = 'SYSTEM' AND @@system_time_zone = 'UTC')",
            ) === 1
        );
    }

    /**
     * @template T
     *
     * @param int $attribute of PDO, which is off during the work
     * @param Closure(): T $work
     * @param ?bool $isOn if that is known
     *
     * @return T
     */
    public static function without(Connection $connection, int $attribute, Closure $work, ?bool $isOn = null): mixed
    {
        /** @var mixed $pdo */
        $pdo = $connection->native();

        if (!$pdo instanceof PDO) {
            return $work();
        }

        $own = $isOn ?? (int) $pdo->getAttribute($attribute) === 1;
        $pdo->setAttribute($attribute, false);

        try {
            return $work();
        } finally {
            $pdo->setAttribute($attribute, $own);
        }
    }

    /**
     * @template T
     *
     * @param array<string, string> $changed
     * @param array<string, ?string> $own
     * @param Closure(): T $work
     *
     * @return T
     */
    private static function with(Connection $connection, array $changed, array $own, Closure $work): mixed
    {
        if ($changed === []) {
            return $work();
        }

        self::set($connection, $changed);

        return CleanUp::after($work, static fn(): mixed => self::set($connection, array_intersect_key($own, $changed)));
    }

    /** @param array<string, ?string> $settings */
    private static function set(Connection $connection, array $settings): void
    {
        $connection->execute(
            'SET '
                . implode(', ', array_map(
                    static fn(string $name, ?string $value): string => (
                        "{$name} = " . ($value === null ? 'NULL' : $connection->quoteText($value))
                    ),
                    array_keys($settings),
                    $settings,
                )),
        );
    }
}
