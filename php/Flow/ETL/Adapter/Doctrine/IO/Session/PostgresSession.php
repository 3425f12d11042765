<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Session;

use Closure;
use Doctrine\DBAL\Connection;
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
    public static function around(Connection $connection, Closure $work, bool $needsTransaction = false): mixed
    {
        /** @var array<string, string> $own */
        $own = $connection->fetchAssociative(<<<'SQL'
            SELECT current_setting('client_encoding') AS client_encoding, current_setting('datestyle') AS datestyle,
                current_setting('intervalstyle') AS intervalstyle, current_setting('bytea_output') AS bytea_output,
                current_setting('extra_float_digits') AS extra_float_digits, pg_backend_pid()::text AS pid
            SQL);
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

        if (self::isInTransaction($connection)) {
            self::set($connection, $changed);

            return CleanUp::after($work, static fn(): mixed => self::set($connection, array_intersect_key(
                $own,
                $changed,
            )));
        }

        // Outside a transaction, a pooler may prepare a statement on one server and run it on another.
        if (!$needsTransaction && $changed === [] && (int) $own['pid'] === self::announcedPid($connection)) {
            return $work();
        }

        $connection->executeQuery('BEGIN');

        return CleanUp::after(
            static function () use ($connection, $changed, $work): mixed {
                self::set($connection, $changed);

                return $work();
            },
            static fn(bool $hasSucceeded): mixed => $connection->executeQuery($hasSucceeded ? 'COMMIT' : 'ROLLBACK'),
        );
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
        $isNested = self::isInTransaction($connection);
        $connection->executeQuery($isNested ? 'SAVEPOINT flow_trial' : 'BEGIN');

        return CleanUp::after($work, static fn(): array => array_map(
            $connection->executeQuery(...),
            $isNested ? ['ROLLBACK TO flow_trial', 'RELEASE flow_trial'] : ['ROLLBACK'],
        ));
    }

    /** A pooler such as PgBouncer announces a process id of its own making. */
    public static function isPooled(Connection $connection): bool
    {
        return (int) $connection->fetchOne('SELECT pg_backend_pid()') !== self::announcedPid($connection);
    }

    private static function announcedPid(Connection $connection): int
    {
        $native = $connection->getNativeConnection();

        return match (true) {
            $native instanceof PgSqlConnection => pg_get_pid($native),
            $native instanceof PDO => (int) substr(
                (string) $native->getAttribute(PDO::ATTR_SERVER_INFO),
                strlen('PID: '),
            ),
            default => 0,
        };
    }

    /** The driver also knows of a transaction that was not begun through DBAL. */
    private static function isInTransaction(Connection $connection): bool
    {
        $native = $connection->getNativeConnection();

        if (!$native instanceof PgSqlConnection) {
            return $native instanceof PDO ? $native->inTransaction() : $connection->isTransactionActive();
        }

        // DBAL leaves the end of its last answer unread, and until it is read the status is "active".
        pg_get_result($native);

        return pg_transaction_status($native) !== PGSQL_TRANSACTION_IDLE;
    }

    /** @param array<string, string> $settings */
    private static function set(Connection $connection, array $settings): void
    {
        foreach ($settings as $name => $value) {
            $connection->executeQuery('SELECT set_config(?, ?, true)', [$name, $value]);
        }
    }
}
