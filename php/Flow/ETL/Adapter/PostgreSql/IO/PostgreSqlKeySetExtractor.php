<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\KeyPages;
use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\IO\Database\Subquery;
use Flow\PostgreSql\Client\Client;

/** Reads a query page by page, each starting at the keys of the next row. With an index, no page is slow. */
final class PostgreSqlKeySetExtractor extends ClientExtractor
{
    /**
     * @internal
     *
     * @param list<mixed> $parameters
     */
    public function __construct(
        Client $client,
        string $query,
        private readonly KeySet $keySet,
        array $parameters,
    ) {
        parent::__construct($client, $query, $parameters);
    }

    protected function pages(PageSize $size, int $wanted): iterable
    {
        $all = 'SELECT * FROM ' . Subquery::of($this->query);
        $nulls = implode(' OR ', array_map(
            static fn(Key $key): string => Client::quoteIdentifier($key->column) . ' IS NULL',
            $this->keySet->keys,
        ));
        $order = implode(', ', array_map(
            static fn(Key $key): string => Client::quoteIdentifier($key->column) . ($key->isAscending ? '' : ' DESC'),
            $this->keySet->keys,
        ));

        if ($this->client->fetchAll("{$all} WHERE {$nulls} LIMIT 1", $this->parameters) !== []) {
            throw DatabaseException::nullKey();
        }

        $keys = array_map(static fn(Key $key): string => $key->column, $this->keySet->keys);

        return KeyPages::of($keys, $size, fn(?array $from, int $limit): array => $this->client->fetchAll(
            $all . ($from === null ? '' : " WHERE {$this->from()}") . " ORDER BY {$order} LIMIT {$limit}",
            [
                ...$this->parameters,
                ...($from === null ? [] : array_map(static fn(string $key): mixed => $from[$key], $keys)),
            ],
        ));
    }

    /** Builds `a >= $1 AND (a > $1 OR b >= $2)`, whose first part an index can serve. */
    private function from(): string
    {
        $condition = '';

        foreach (array_reverse($this->keySet->keys, true) as $index => $key) {
            $beyond = Client::quoteIdentifier($key->column) . ($key->isAscending ? ' >' : ' <');
            $slot = '$' . (count($this->parameters) + $index + 1);
            $condition = "{$beyond}= {$slot}" . ($condition === '' ? '' : " AND ({$beyond} {$slot} OR {$condition})");
        }

        return $condition;
    }
}
