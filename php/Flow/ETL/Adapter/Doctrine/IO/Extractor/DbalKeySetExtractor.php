<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\ParameterType;
use Doctrine\DBAL\Query\QueryBuilder;
use Flow\ETL\Adapter\Doctrine\IO\DbalConnection;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\KeyPages;
use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\IO\Database\Read\MySqlDates;
use Flow\ETL\IO\Database\Read\SqlExtractor;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Database\Subquery;
use Flow\ETL\Values\Text\CellText;

/** Reads a query page by page, each starting at the keys of the next row. With an index, no page is slow. */
final class DbalKeySetExtractor extends SqlExtractor
{
    /** More than any zone sets its clocks back by, in seconds. */
    private const MARGIN = 7200;

    /** With each key as one more column. Conditions go around it, so they suit any query. */
    private readonly QueryBuilder $keyed;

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
        parent::__construct([DbalConnection::built($connection, $builder)]);
        $this->keyed = $keyed;
    }

    protected function pages(PageSize $size, int $wanted): iterable
    {
        $connection = $this->queries[0]->connection;
        $names = array_keys($this->keys);
        $query = new Query(
            $connection,
            $this->keyed->getSQL(),
            $this->keyed->getParameters(),
            $this->keyed->getParameterTypes(),
        );
        $nulls =
            'SELECT * FROM ' . Subquery::of($query->sql) . ' WHERE ' . implode(' IS NULL OR ', $names) . ' IS NULL';

        if ($query->with($nulls)->limited(1)->records() !== []) {
            throw DatabaseException::nullKey();
        }

        $numbers = $connection->engine() === Engine::MySql ? MySqlKeys::numbers($query, $names) : [];
        [$builder, $order, $compared] = [clone $this->keyed, [], []];

        foreach ($this->keys as $name => $key) {
            $order[] = $name . ($key->isAscending ? ' ASC' : ' DESC');
            $compared[] = isset($numbers[$name]) ? "{$name}_number" : $name;

            if (isset($numbers[$name])) {
                $builder->addSelect(sprintf("{$numbers[$name][0]} AS {$name}_number", $key->column));
            }
        }

        $all = $query->with('SELECT * FROM ' . Subquery::of($builder->getSQL()));
        $exact = ExactCells::in($query);
        $dates = new MySqlDates($query, $this->schema());
        $fetch = function (?array $from, int $limit) use ($all, $numbers, $order, $exact): array {
            $rest = $from === null ? $all : $this->from($all, $from, $numbers);

            return $exact
                ->around($rest->with("{$rest->sql} ORDER BY " . implode(', ', $order))->limited($limit))
                ->records();
        };

        foreach (KeyPages::of($compared, $size, $fetch) as $page) {
            yield $dates->settle($page);
        }
    }

    /**
     * Builds `a >= ? AND (a > ? OR b >= ?)`, whose first part an index can serve.
     *
     * @param array<array-key, mixed> $record
     * @param array<string, array{string, ?string}> $numbers as MySqlKeys gives them
     */
    private function from(Query $all, array $record, array $numbers): Query
    {
        [$parameters, $types] = [$all->parameters, $all->types];
        $isPositional = is_int(array_key_first($parameters));
        $isSqlite = $all->connection->engine() === Engine::Sqlite;
        $where = '';

        foreach ($this->keys as $name => $key) {
            $compared = isset($numbers[$name]) ? "{$name}_number" : $name;
            $inverse = $numbers[$name][1] ?? null;
            /** @var mixed $value */
            $value = $record[$compared];
            // SQLite sorts all text after all numbers, so a number must not be compared as text.
            [$bound, $type] = match (true) {
                is_int($value), is_bool($value) => [(int) $value, ParameterType::INTEGER],
                is_float($value) => [
                    str_replace('INF', $isSqlite ? '9e999' : 'INF', CellText::float($value)),
                    ParameterType::STRING,
                ],
                default => [(string) $value, isset($numbers[$name]) ? ParameterType::STRING : $key->type],
            };
            $beyond = $key->isAscending ? '>' : '<';
            $comparisons = $name === array_key_last($this->keys)
                ? ["{$beyond}=" => '']
                : ["{$beyond}=" => ' AND (', $beyond => ' OR '];

            // No index serves a function of the key, so the key itself gets a loose bound, if its type has that value.
            if ($inverse !== null && $where === '') {
                $near = sprintf($inverse, (int) $value + ($key->isAscending ? -self::MARGIN : self::MARGIN));
                $where = "({$near} IS NULL OR {$name} {$beyond}= {$near}) AND ";
            }

            foreach ($comparisons as $operator => $joint) {
                $slot = $isPositional
                    ? (int) max([0, ...array_keys($parameters)]) + 1
                    : 'flow_from_' . count($parameters);
                $parameters[$slot] = $bound;
                $types[$slot] = $type;
                $placeholder = $isPositional ? '?' : ":{$slot}";
                $where .=
                    "{$compared} {$operator} "
                    . ($isSqlite && is_float($value) ? "CAST({$placeholder} AS REAL)" : $placeholder)
                    . $joint;
            }
        }

        /**
         * @var array<string, mixed>|list<mixed> $parameters
         * @var array<int, int|string>|array<string, int|string> $types
         */
        return new Query(
            $all->connection,
            "{$all->sql} WHERE {$where}" . str_repeat(')', count($this->keys) - 1),
            $parameters,
            $types,
        );
    }
}
