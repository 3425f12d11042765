<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\Subquery;
use Flow\PostgreSql\Client\Client;

/** Reads a query page by page, each starting after the keys of the last row. With an index, no page is slow. */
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

    protected function pages(int $size): iterable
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

        // The extra row shows whether there is a next page, and whether that would skip a row.
        $limit = min($size, PHP_INT_MAX - 1) + 1;
        $last = [];

        do {
            $records = $this->client->fetchAll(
                $all . ($last === [] ? '' : " WHERE {$this->after()}") . " ORDER BY {$order} LIMIT {$limit}",
                [...$this->parameters, ...$last],
            );
            $last = isset($records[$size]) ? $this->keysOf($records[$size - 1]) : [];

            if ($last !== [] && $last === $this->keysOf($records[$size])) {
                throw DatabaseException::repeatedKey();
            }

            $page = array_slice($records, 0, $size);

            if ($page !== []) {
                yield $page;
            }
        } while ($last !== []);
    }

    /** Builds `a >= $1 AND (a > $1 OR b > $2)`, whose first part an index can serve. */
    private function after(): string
    {
        $condition = '';

        foreach (array_reverse($this->keySet->keys, true) as $index => $key) {
            $beyond = Client::quoteIdentifier($key->column) . ($key->isAscending ? ' >' : ' <');
            $slot = '$' . (count($this->parameters) + $index + 1);
            $condition = $condition === ''
                ? "{$beyond} {$slot}"
                : "{$beyond}= {$slot} AND ({$beyond} {$slot} OR {$condition})";
        }

        return $condition;
    }

    /**
     * @param array<array-key, ?string> $record
     *
     * @return list<?string>
     */
    private function keysOf(array $record): array
    {
        return array_map(static fn(Key $key): ?string => $record[$key->column], $this->keySet->keys);
    }
}
