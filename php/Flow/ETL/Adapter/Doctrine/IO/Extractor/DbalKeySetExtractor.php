<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\ParameterType;
use Doctrine\DBAL\Query\QueryBuilder;
use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\QueryExtractor;
use Flow\ETL\IO\Database\Subquery;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Text\CellText;

/** Reads a query page by page, each starting after the keys of the last row. With an index, no page is slow. */
final class DbalKeySetExtractor extends QueryExtractor
{
    private readonly Query $plain;

    /** The query with each key as one more column. Conditions go around it, so they suit any query. */
    private readonly Query $keyed;

    /** @var array<string, Key> by the name of that column */
    private readonly array $keys;

    /** @internal */
    public function __construct(Connection $connection, QueryBuilder $builder, KeySet $keySet)
    {
        $keyed = clone $builder;
        $keys = [];

        foreach ($keySet->keys as $index => $key) {
            $keyed->addSelect("{$key->column} AS flow_key_{$index}");
            $keys["flow_key_{$index}"] = $key;
        }

        $this->keys = $keys;
        $this->plain = Query::built($connection, $builder);
        $this->keyed = Query::built($connection, $keyed);
    }

    protected function describe(): Schema
    {
        return QueryColumns::of($this->plain);
    }

    protected function pages(int $size): iterable
    {
        $all = 'SELECT * FROM ' . Subquery::of($this->keyed->sql);
        $names = array_keys($this->keys);
        $order = implode(', ', array_map(
            static fn(string $name, Key $key): string => $name . ($key->isAscending ? ' ASC' : ' DESC'),
            $names,
            $this->keys,
        ));

        if (
            $this->keyed->with("{$all} WHERE " . implode(' IS NULL OR ', $names) . ' IS NULL')->limited(1)->records()
            !== []
        ) {
            throw DatabaseException::nullKey();
        }

        $floats = FloatsAsText::in($this->keyed);
        $rest = $this->keyed->with($all);
        // The extra row shows whether there is a next page, and whether that would skip a row.
        $limit = min($size, PHP_INT_MAX - 1) + 1;

        while (true) {
            $records = $floats->around($rest->with("{$rest->sql} ORDER BY {$order}")->limited($limit))->records();
            $last = isset($records[$size]) ? $this->keysOf($records[$size - 1]) : null;

            if ($last !== null && $last === $this->keysOf($records[$size])) {
                throw DatabaseException::repeatedKey();
            }

            $page = array_slice($records, 0, $size);

            if ($page !== []) {
                yield $page;
            }

            if ($last === null) {
                return;
            }

            $rest = $this->after($all, $last);
        }
    }

    /**
     * @param array<string, mixed> $record
     *
     * @return array<string, mixed>
     */
    private function keysOf(array $record): array
    {
        return array_map(
            static fn(mixed $value): mixed => is_resource($value) ? stream_get_contents($value, offset: 0) : $value,
            array_intersect_key($record, $this->keys),
        );
    }

    /**
     * Builds `a >= ? AND (a > ? OR b > ?)`, whose first part an index can serve.
     *
     * @param array<string, mixed> $last
     */
    private function after(string $all, array $last): Query
    {
        [$parameters, $types] = [$this->keyed->parameters, $this->keyed->types];
        $isPositional = is_int(array_key_first($parameters));
        $isSqlite = Engine::of($this->keyed->connection) === Engine::Sqlite;
        $where = '';

        foreach ($this->keys as $name => $key) {
            /** @var mixed $value */
            $value = $last[$name];
            // SQLite sorts all text after all numbers, so a number must not be compared as text.
            [$bound, $type] = match (true) {
                is_int($value), is_bool($value) => [(int) $value, ParameterType::INTEGER],
                is_float($value) => [CellText::float($value), ParameterType::STRING],
                default => [(string) $value, $key->type],
            };
            $beyond = $key->isAscending ? '>' : '<';
            $comparisons = $name === array_key_last($this->keys)
                ? [$beyond => '']
                : ["{$beyond}=" => ' AND (', $beyond => ' OR '];

            foreach ($comparisons as $operator => $joint) {
                $slot = $isPositional
                    ? (int) max([0, ...array_keys($parameters)]) + 1
                    : 'flow_after_' . count($parameters);
                $parameters[$slot] = $bound;
                $types[$slot] = $type;
                $placeholder = $isPositional ? '?' : ":{$slot}";
                $where .=
                    "{$name} {$operator} "
                    . ($isSqlite && is_float($value) ? "CAST({$placeholder} AS REAL)" : $placeholder)
                    . $joint;
            }
        }

        /**
         * @var array<string, mixed>|list<mixed> $parameters
         * @var array<int, int|string>|array<string, int|string> $types
         */
        return new Query(
            $this->keyed->connection,
            "{$all} WHERE {$where}" . str_repeat(')', count($this->keys) - 1),
            $parameters,
            $types,
        );
    }
}
