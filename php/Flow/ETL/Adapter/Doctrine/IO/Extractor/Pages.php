<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Doctrine\DBAL\Exception\DriverException;
use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\MySql\DriverQuery;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\MySql\MySqlDates;
use Flow\ETL\Adapter\Doctrine\IO\Session\MySqlSession;
use Flow\ETL\Adapter\Doctrine\IO\Session\PostgresSession;
use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\IO\Database\Spool;
use Flow\ETL\Values\Schema;
use Generator;
use mysqli;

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
    public static function spooled(Query $query, Schema $schema, PageSize $size, int $wanted): Generator
    {
        $connection = $query->connection;
        $native = $connection->getNativeConnection();
        $dates = new MySqlDates($query, $schema);
        $fetch = static fn(): Spool => new Spool(
            $native instanceof mysqli ? DriverQuery::unbuffered($native, $query, $size) : $query->pages($size),
            $wanted,
        );
        $spool = match (Engine::of($connection)) {
            Engine::PostgreSql => PostgresSession::around(
                $connection,
                static fn(): Spool => new Spool(self::throughCursor($query, $size, ''), $wanted),
                needsTransaction: true,
            ),
            Engine::MySql => MySqlSession::around($connection, static fn(): Spool => MySqlSession::without(
                $connection,
                self::USE_BUFFERED_QUERY,
                $fetch,
            )),
            default => $fetch(),
        };

        foreach ($spool->pages() as $page) {
            yield $dates->settle($page);
        }
    }

    /**
     * The cursor outlives the commits of a write on the same connection.
     *
     * @return Generator<int, non-empty-list<array<array-key, mixed>>>
     */
    public static function throughHeldCursor(Query $query, PageSize $size): Generator
    {
        return self::throughCursor($query, $size, ' WITH HOLD');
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
            $close->run();
        } catch (DriverException) {
            // A failed transaction takes its cursors along, and that failure is the one to report.
            return;
        }
    }
}
