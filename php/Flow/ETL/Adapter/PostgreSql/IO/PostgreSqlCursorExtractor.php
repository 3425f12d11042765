<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\IO\Database\PostgresColumns;
use Flow\ETL\IO\Database\QueryExtractor;
use Flow\ETL\Values\Schema;
use Flow\PostgreSql\Client\Client;

/** Reads a query through a cursor on the server, one page at a time. */
final class PostgreSqlCursorExtractor extends QueryExtractor
{
    protected bool $givesHex = true;

    /** @param list<mixed> $parameters */
    public function __construct(
        private readonly Client $client,
        private readonly string $query,
        private readonly array $parameters,
    ) {}

    public function withFetchSize(int $fetchSize): static
    {
        return $this->withPageSize($fetchSize);
    }

    protected function describe(): Schema
    {
        return PostgresColumns::of(
            $this->query,
            fn(string $sql): array => $this->client->fetchAll($sql, $this->parameters)[0],
        );
    }

    protected function pages(int $size): iterable
    {
        return $this->client->cursor($this->query, $this->parameters, $size);
    }
}
