<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\IO\Database\QueryExtractor;
use Flow\ETL\Values\Schema;

/**
 * Queries on a DBAL connection that have the same columns. Subclasses differ in how they page them.
 *
 * @internal
 */
abstract class DbalExtractor extends QueryExtractor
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
            Engine::of($this->queries[0]->connection) === Engine::PostgreSql
                ? QueryColumns::inPostgres($this->queries[0])->delimiters()
                : []
        );
    }
}
