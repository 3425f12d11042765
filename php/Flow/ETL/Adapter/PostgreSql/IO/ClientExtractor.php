<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\IO\Database\PostgresColumns;
use Flow\ETL\IO\Database\QueryExtractor;
use Flow\ETL\Values\Schema;
use Flow\PostgreSql\Client\Client;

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
        return PostgresColumns::of(
            $this->query,
            fn(string $sql): array => $this->client->fetchAll($sql, $this->parameters)[0],
        );
    }
}
