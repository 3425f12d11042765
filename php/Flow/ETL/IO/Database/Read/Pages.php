<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Read;

use Exception;
use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\IO\Database\Spool;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\MySqlSession;
use Flow\ETL\IO\Database\Sql\PostgresSession;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * The result of one statement, page by page. The drivers of PostgreSQL and MySQL would hold all of it in memory.
 *
 * @internal
 */
final class Pages
{
    /** PDO's attribute for MySQL, whose constant PHP 8.5 has moved. */
    private const USE_BUFFERED_QUERY = 1000;

    /** @return Generator<int, non-empty-list<array<array-key, mixed>>> */
    public static function of(Query $query, Schema $schema, PageSize $size, int $wanted): Generator
    {
        // A held cursor outlives the commits of a write on the same connection. But a pooler gives the server, and
        // with it the cursor, to another client when a transaction ends.
        return $query->connection->engine() === Engine::PostgreSql && !PostgresSession::isPooled($query->connection)
            ? self::throughCursor($query, $size, ' WITH HOLD')
            : self::spooled($query, $schema, $size, $wanted);
    }

    /** @return Generator<int, non-empty-list<array<array-key, mixed>>> */
    public static function spooled(Query $query, Schema $schema, PageSize $size, int $wanted): Generator
    {
        $connection = $query->connection;
        $dates = new MySqlDates($query, $schema);
        $spool = match ($connection->engine()) {
            Engine::PostgreSql => PostgresSession::around(
                $connection,
                static fn(): Spool => new Spool(self::throughCursor($query, $size, ''), $wanted),
                needsTransaction: true,
            ),
            Engine::MySql => MySqlSession::around($connection, static fn(): Spool => MySqlSession::without(
                $connection,
                self::USE_BUFFERED_QUERY,
                static fn(): Spool => new Spool($connection->unbuffered($query, $size), $wanted),
            )),
            default => new Spool($query->pages($size), $wanted),
        };

        foreach ($spool->pages() as $page) {
            yield $dates->settle($page);
        }
    }

    /** @return Generator<int, non-empty-list<array<array-key, mixed>>> */
    private static function throughCursor(Query $query, PageSize $size, string $hold): Generator
    {
        $name = 'flow_cursor_' . bin2hex(random_bytes(8));
        $query->with("DECLARE {$name} NO SCROLL CURSOR{$hold} FOR {$query->sql}")->records();

        try {
            yield from $size->ofCursor(
                static fn(string $count): array => (new Query(
                    $query->connection,
                    "FETCH {$count} FROM {$name}",
                ))->records(),
            );
        } finally {
            self::close(new Query($query->connection, "CLOSE {$name}"));
        }
    }

    private static function close(Query $close): void
    {
        try {
            $close->records();
        } catch (Exception $failure) {
            // A failed transaction takes its cursors along, and that failure is the one to report.
            if ($close->connection->errorCode($failure) === null) {
                throw $failure;
            }
        }
    }
}
