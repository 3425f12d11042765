<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

use Closure;
use PDO;
use PgSql\Connection as PgSqlConnection;

/**
 * Runs work under the settings in which values are parsed. They are set for the transaction alone, since a pooler
 * hands the session to others.
 *
 * @internal
 */
final class PostgresSession
{
    /**
     * @template T
     *
     * @param Closure(): T $work
     *
     * @return T
     */
    public static function around(
        Connection $connection,
        Closure $work,
        bool $needsTransaction = false,
        bool $writes = false,
    ): mixed {
        /** @var array<string, string> $own */
        $own = $connection->fetchAll(<<<'SQL'
            SELECT current_setting('client_encoding') AS client_encoding, current_setting('datestyle') AS datestyle,
                current_setting('intervalstyle') AS intervalstyle, current_setting('bytea_output') AS bytea_output,
                current_setting('extra_float_digits') AS extra_float_digits, pg_backend_pid()::text AS pid
            SQL)[0];
        $changed = array_diff_assoc(
            [
                // SQL_ASCII converts nothing.
                'client_encoding' => $own['client_encoding'] === 'SQL_ASCII' ? 'SQL_ASCII' : 'UTF8',
                // The second part is the order in which the query's own dates are read.
                'datestyle' => 'ISO' . (string) strstr($own['datestyle'], ','),
                'intervalstyle' => 'postgres',
                'bytea_output' => 'hex',
                'extra_float_digits' => (int) $own['extra_float_digits'] > 0 ? $own['extra_float_digits'] : '3',
            ],
            $own,
        );

        $settled = static function () use ($connection, $changed, $work): mixed {
            self::set($connection, $changed);

            return $work();
        };

        if ($connection->isInTransaction()) {
            $restored =
                static fn(): mixed => CleanUp::after($settled, static fn(): mixed => self::set($connection, array_intersect_key(
                    $own,
                    $changed,
                )));

            // A statement that fails would abort the application's transaction. A write has a savepoint already.
            return $writes ? $restored() : self::inSavepoint($connection, $restored, keeps: true);
        }

        // Outside a transaction, a pooler may prepare a statement on one server and run it on another.
        if (!$needsTransaction && $changed === [] && (int) $own['pid'] === self::announcedPid($connection)) {
            return $work();
        }

        $connection->execute('BEGIN');

        return CleanUp::after($settled, static fn(bool $hasSucceeded): mixed => $connection->execute(
            $hasSucceeded ? 'COMMIT' : 'ROLLBACK',
        ));
    }

    /**
     * @template T
     *
     * @param Closure(): T $work whose changes to the database are rolled back
     *
     * @return T
     */
    public static function undone(Connection $connection, Closure $work): mixed
    {
        if ($connection->isInTransaction()) {
            return self::inSavepoint($connection, $work, keeps: false);
        }

        $connection->execute('BEGIN');

        return CleanUp::after($work, static fn(): mixed => $connection->execute('ROLLBACK'));
    }

    /** A pooler such as PgBouncer announces a process id of its own making. */
    public static function isPooled(Connection $connection): bool
    {
        return (int) $connection->value('SELECT pg_backend_pid()') !== self::announcedPid($connection);
    }

    private static function announcedPid(Connection $connection): int
    {
        /** @var mixed $native */
        $native = $connection->native();

        return match (true) {
            $native instanceof PgSqlConnection => pg_get_pid($native),
            $native instanceof PDO => (int) substr(
                (string) $native->getAttribute(PDO::ATTR_SERVER_INFO),
                strlen('PID: '),
            ),
            default => 0,
        };
    }

    /**
     * @template T
     *
     * @param Closure(): T $work
     * @param bool $keeps what the work has done, if it succeeds
     *
     * @return T
     */
    private static function inSavepoint(Connection $connection, Closure $work, bool $keeps): mixed
    {
        $connection->execute('SAVEPOINT flow_read');

        return CleanUp::after($work, static function (bool $hasSucceeded) use ($connection, $keeps): void {
            if (!$hasSucceeded || !$keeps) {
                $connection->execute('ROLLBACK TO flow_read');
            }

            $connection->execute('RELEASE flow_read');
        });
    }

    /** @param array<string, string> $settings */
    private static function set(Connection $connection, array $settings): void
    {
        foreach ($settings as $name => $value) {
            $connection->execute('SELECT set_config(?, ?, true)', [$name, $value]);
        }
    }
}
