<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Read;

use Flow\ETL\IO\Database\QueryExtractor;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\Values\Schema;

/**
 * Queries on one connection that have the same columns. Subclasses differ in how they page them.
 *
 * @internal
 */
abstract class SqlExtractor extends QueryExtractor
{
    /**
     * @internal
     *
     * @param non-empty-list<Query> $queries
     */
    public function __construct(
        protected readonly array $queries,
    ) {}

    protected function describe(): Schema
    {
        return QueryColumns::of(...$this->queries);
    }

    protected function delimiters(): array
    {
        return (
            $this->queries[0]->connection->engine() === Engine::PostgreSql
                ? QueryColumns::inPostgres($this->queries[0])->delimiters()
                : []
        );
    }
}
