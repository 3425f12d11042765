<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\IO\Database\PostgresColumns;
use Flow\ETL\IO\Database\QueryExtractor;
use Flow\ETL\IO\Database\Spool;
use Flow\ETL\Values\Schema;
use Flow\PostgreSql\Client\Client;
use Generator;

/**
 * A query on the PostgreSQL client. Subclasses differ in how they page it.
 *
 * @internal
 */
abstract class ClientExtractor extends QueryExtractor
{
    protected bool $givesHex = true;

    /**
     * @internal
     *
     * @param list<mixed> $parameters
     */
    public function __construct(
        protected readonly Client $client,
        protected readonly string $query,
        protected readonly array $parameters,
    ) {}

    protected function describe(): Schema
    {
        return $this->columns()->schema(function (string $sql): array {
            $this->client->beginTransaction();

            try {
                return $this->client->fetchAll($sql, $this->parameters);
            } finally {
                $this->client->rollBack();
            }
        });
    }

    protected function delimiters(): array
    {
        return $this->columns()->delimiters();
    }

    /** @return Generator<int, non-empty-list<array<array-key, mixed>>> */
    protected function spooled(PageSize $size, int $wanted): Generator
    {
        return (new Spool(
            $this->client->cursor($this->query, $this->parameters, $size->ofCursor(...)),
            $wanted,
        ))->pages();
    }

    private function columns(): PostgresColumns
    {
        return new PostgresColumns(
            $this->query,
            fn(string $sql): array => $this->client->fetchAll($sql, $this->parameters)[0],
        );
    }
}
