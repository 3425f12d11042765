<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\Subquery;
use Flow\PostgreSql\Client\Client;

/** Reads a query page by page with LIMIT and OFFSET. Its order must leave no ties, or rows may repeat or be missed. */
final class PostgreSqlLimitOffsetExtractor extends ClientExtractor
{
    /**
     * @internal
     *
     * @param list<mixed> $parameters
     */
    public function __construct(Client $client, string $query, array $parameters)
    {
        if (preg_match('/\bORDER\s+BY\b/i', $query) !== 1) {
            throw new InvalidArgumentException('Without an order, pages may overlap. Order the query by a unique key.');
        }

        parent::__construct($client, $query, $parameters);
    }

    protected function pages(int $size): iterable
    {
        $all = 'SELECT * FROM ' . Subquery::of($this->query);
        $offset = 0;

        do {
            $records = $this->client->fetchAll("{$all} LIMIT {$size} OFFSET {$offset}", $this->parameters);
            $offset += count($records);

            if ($records !== []) {
                yield $records;
            }
        } while (count($records) === $size);
    }
}
