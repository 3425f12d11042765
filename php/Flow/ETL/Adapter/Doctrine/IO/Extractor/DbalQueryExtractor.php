<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Doctrine\DBAL\Exception\DriverException;
use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\IO\Database\QueryExtractor;
use Flow\ETL\Values\Schema;
use Generator;

/** Reads the results of queries that have the same columns, one after the other. */
final class DbalQueryExtractor extends QueryExtractor
{
    /**
     * @internal
     *
     * @param non-empty-list<Query> $queries
     */
    public function __construct(
        private readonly array $queries,
    ) {}

    protected function describe(): Schema
    {
        return QueryColumns::of(...$this->queries);
    }

    protected function pages(int $size): iterable
    {
        $floats = FloatsAsText::in($this->queries[0]);

        foreach ($this->queries as $query) {
            yield from Engine::of($query->connection) === Engine::PostgreSql
                ? self::throughCursor($floats->around($query), $size)
                : self::directly($query, $size);
        }
    }

    /** @return Generator<int, non-empty-list<array<string, mixed>>> */
    private static function directly(Query $query, int $size): Generator
    {
        $result = $query->run();

        try {
            do {
                $records = Query::next($result, $size);

                if ($records !== []) {
                    yield $records;
                }
            } while (count($records) === $size);
        } finally {
            $result->free();
        }
    }

    /**
     * PostgreSQL's drivers would hold the whole result in memory. WITH HOLD lets the cursor outlive the commits
     * of a write on the same connection.
     *
     * @return Generator<int, non-empty-list<array<string, mixed>>>
     */
    private static function throughCursor(Query $query, int $size): Generator
    {
        $name = 'flow_cursor_' . bin2hex(random_bytes(8));
        $query->with("DECLARE {$name} NO SCROLL CURSOR WITH HOLD FOR {$query->sql}")->run();
        $fetch = new Query($query->connection, "FETCH {$size} FROM {$name}");

        try {
            do {
                $records = $fetch->records();

                if ($records !== []) {
                    yield $records;
                }
            } while (count($records) === $size);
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
