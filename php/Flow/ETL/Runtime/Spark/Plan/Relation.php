<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Flow\ETL\Runtime\Spark\Sql\OrderKey;
use Flow\ETL\Runtime\Spark\Sql\Scope;
use Flow\ETL\Values\Schema;

/**
 * The rows of a node, as a SELECT that later steps may still add to. A relation has no order in Spark, so its rows
 * carry keys that stand for theirs. It never changes.
 *
 * @internal
 */
final class Relation
{
    /** Up to here Spark takes the first rows with a heap in each task, which it allocates whole. */
    public const MOST_TOP_ROWS = 1_000_000;

    /** @var list<OrderKey> by names of columns, which need not be among the node's */
    public array $order = [];

    /** Whether the order is one ascending BIGINT that is never null. */
    public bool $isNumbered = false;

    /** A column that numbers the rows, so that a sort by it has no ties. */
    public ?string $rowNumber = null;

    /** The stored size of the files whose rows these are; 0 once a group or a limit has made them fewer. */
    public int $bytes = 0;

    /** @var array<string, string> the SQL of the columns that this SELECT computes, by name */
    private array $computed = [];

    private string $where = '';

    private int $mostRows = PHP_INT_MAX;

    /** @param list<string> $columns a name for each column of the node */
    public function __construct(
        public readonly Script $script,
        private string $from,
        public array $columns = [],
    ) {}

    /** @param array<int, string> $columns */
    public function select(array $columns): self
    {
        $copy = clone $this;
        $copy->columns = array_values($columns);

        return $copy;
    }

    /**
     * @param string $sql over columns that are not computed here
     * @return array{self, string} and the name of the value, which is not yet a column of the node
     */
    public function compute(string $sql): array
    {
        [$copy, $name] = [clone $this, $this->script->column()];
        $copy->computed[$name] = $sql;

        return [$copy, $name];
    }

    public function put(int $position, string $sql): self
    {
        [$relation, $name] = $this->compute($sql);

        return $relation->select(array_replace($this->columns, [$position => $name]));
    }

    /** For a relation that is closed. */
    public function where(string $condition): self
    {
        $copy = clone $this;
        $copy->where = " WHERE {$condition}";

        return $copy;
    }

    /** @param list<OrderKey> $keys */
    public function orderedBy(array $keys, bool $isNumbered = false): self
    {
        $copy = clone $this;
        [$copy->order, $copy->isNumbered] = [$keys, $isNumbered];

        return $copy;
    }

    /** @param list<OrderKey> $keys */
    public function sorted(array $keys): self
    {
        return (
            ($keys[0] ?? null)?->sql === $this->rowNumber && $keys !== []
                ? $this->orderedBy([$keys[0]], !$keys[0]->descending)
                : $this->orderedBy([...$keys, ...$this->order])
        );
    }

    /**
     * One in which an expression can read those columns by name.
     *
     * @param ?list<string> $columns null for all
     */
    public function reading(?array $columns = null): self
    {
        $computed = array_keys($this->computed);

        return array_intersect($computed, $columns ?? $computed) === [] ? $this : $this->closed();
    }

    /**
     * Ends the SELECT, unless it only names a table.
     *
     * @param list<string> $kept further names that the next one reads
     */
    public function closed(array $kept = [], string $ending = ''): self
    {
        if ($this->computed === [] && $this->where === '' && $ending === '' && !str_contains($this->from, ' ')) {
            return $this;
        }

        $items = array_map(
            fn(string $name): string => isset($this->computed[$name]) ? "{$this->computed[$name]} AS {$name}" : $name,
            array_unique([...$this->columns, ...array_column($this->order, 'sql'), ...$kept]),
        );
        $copy = clone $this;
        $copy->from = $this->script->table($this->sql($items) . $ending);
        [$copy->computed, $copy->where] = [[], ''];

        return $copy;
    }

    /**
     * For a relation that computes nothing, or as `closed()` has the items.
     *
     * @param array<int, string> $items
     */
    public function sql(array $items): string
    {
        return 'SELECT ' . ($items === [] ? '1' : implode(', ', $items)) . " FROM {$this->from}{$this->where}";
    }

    /** What stands after FROM, in a relation that is closed. */
    public function table(): string
    {
        return $this->from;
    }

    /** @return list<string> */
    public function terms(): array
    {
        return array_map(static fn(OrderKey $key): string => $key->term(), $this->order);
    }

    public function orderBy(): string
    {
        return $this->order === [] ? '' : ' ORDER BY ' . implode(', ', $this->terms());
    }

    public function scope(Schema $schema): Scope
    {
        return new Scope(
            $schema,
            $this->columns,
            $this->script->arguments,
            $this->order === [] ? [new OrderKey('TRUE')] : $this->order,
        );
    }

    /**
     * @param list<string> $partition
     * @return string each row's place from 1, in a relation that computes nothing. With no partition it takes one task
     */
    public function place(array $partition = []): string
    {
        $window = self::partitionBy($partition) . ($this->order === [] ? ' ORDER BY TRUE' : $this->orderBy());

        return 'row_number() OVER (' . ltrim($window) . ')';
    }

    /** @param list<string> $keys */
    public static function partitionBy(array $keys): string
    {
        return $keys === [] ? '' : 'PARTITION BY ' . implode(', ', $keys);
    }

    /** The same order by one number. A sort leaves its ranges in order, so the ids that each task gives rise. */
    public function numbered(): self
    {
        if ($this->isNumbered) {
            return $this;
        }

        $input = $this->reading();
        [$sorted, $id] = $input->closed(ending: $input->orderBy())->compute('monotonically_increasing_id()');

        return $sorted->orderedBy([new OrderKey($id)], isNumbered: true)->closed();
    }

    /** One that computes nothing, and has a `position()`. */
    public function ascending(): self
    {
        $isTurned = static fn(OrderKey $key): bool => $key->descending || $key->nullsLast;

        return (array_filter($this->order, $isTurned) === [] ? $this : $this->numbered())->reading();
    }

    /** A value that is never null and rises with the order. */
    public function position(): string
    {
        return match (true) {
            $this->order === [] => '0',
            $this->isNumbered => $this->order[0]->sql,
            default => 'struct(' . implode(', ', array_column($this->order, 'sql')) . ')',
        };
    }

    public function slice(int $offset, ?int $limit): self
    {
        if ($offset === 0 && ($limit ?? PHP_INT_MAX) >= $this->mostRows) {
            return $this;
        }

        $input = $this->reading();
        $end = $limit === null || $limit > (PHP_INT_MAX - $offset) ? PHP_INT_MAX : $offset + $limit;
        $isTop = $end <= self::MOST_TOP_ROWS;
        $sliced = $isTop ? $input->closed(ending: "{$input->orderBy()} LIMIT {$end}") : $input;

        // Spark's own OFFSET takes the sorted ranges as they arrive.
        if (!$isTop || $offset > 0) {
            [$placed, $place] = $sliced->compute($sliced->place());
            $sliced = $placed->closed([$place])->where("{$place} > {$offset} AND {$place} <= {$end}");
        }

        $sliced = clone $sliced;
        $sliced->mostRows = min($this->mostRows, $limit ?? PHP_INT_MAX);
        $sliced->bytes = $isTop ? 0 : $this->bytes;

        return $sliced;
    }
}
