<?php

declare(strict_types=1);

namespace Flow\ETL\Values;

use Countable;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Bounds;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\Extension;
use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Rows\Conformance;
use Flow\ETL\Values\Rows\JsonRows;
use Flow\ETL\Values\Rows\Pieces;
use Flow\ETL\Values\Rows\Reshaping;
use Flow\ETL\Values\Rows\RowArrays;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Value\Json;
use Generator;
use IteratorAggregate;
use JsonSerializable;

/**
 * An immutable batch: one column per definition of its schema. With no columns it still has a count.
 * Two batches are `==` if their schemas and values are the same, whichever backends hold them.
 *
 * @implements IteratorAggregate<int, array<array-key, mixed>>
 */
final class Rows implements Countable, IteratorAggregate, JsonSerializable
{
    /** How many rows become arrays at a time while they are iterated. */
    private const ITERATED_ROWS = 1024;

    /** @param list<Column> $columns */
    private function __construct(
        private readonly Schema $schema,
        private readonly array $columns,
        private readonly int $count,
    ) {
        Extension::compareByValue($this);
    }

    public function __clone()
    {
        Extension::compareByValue($this);
    }

    /** @return array{schema: Schema, columns: list<PhpColumn>, count: int} which needs no extension to be read */
    public function __serialize(): array
    {
        return [
            'schema' => $this->schema,
            'columns' => array_map(PhpColumn::from(...), $this->columns),
            'count' => $this->count,
        ];
    }

    /** @param array{schema: Schema, columns: list<PhpColumn>, count: int} $data */
    public function __unserialize(array $data): void
    {
        $this->__construct($data['schema'], $data['columns'], $data['count']);
    }

    /** @return array{schema: string, rows: list<array<array-key, mixed>>} */
    public function __debugInfo(): array
    {
        return ['schema' => $this->schema->toString(), 'rows' => $this->toArray()];
    }

    /**
     * Checks nothing.
     *
     * @internal
     *
     * @param list<Column> $columns
     */
    public static function of(Schema $schema, array $columns, int $count): self
    {
        return new self($schema, $columns, $count);
    }

    /** @param array<array-key, Column> $columns by position or by name */
    public static function fromColumns(Schema $schema, array $columns, int $count): self
    {
        Bounds::range(0, $count, PHP_INT_MAX);

        return new self($schema, Conformance::columns($schema, $columns, $count), $count);
    }

    public static function empty(Schema $schema, Backend $backend): self
    {
        return new self(
            $schema,
            array_map(
                static fn(Definition $definition): Column => $backend->column($definition->type(), []),
                $schema->all(),
            ),
            0,
        );
    }

    /** One row of nulls, so every column turns nullable. */
    public static function nulls(Schema $schema, Backend $backend): self
    {
        return (new self(new Schema(), [], 1))->matchTo($schema->makeNullable(), $backend);
    }

    public static function concat(Schema $schema, Backend $backend, self ...$parts): self
    {
        return Reshaping::concat($schema, $backend, $parts);
    }

    public function count(): int
    {
        return $this->count;
    }

    public function isEmpty(): bool
    {
        return $this->count === 0;
    }

    public function schema(): Schema
    {
        return $this->schema;
    }

    public function column(string $name): Column
    {
        return $this->columnAt($this->schema->indexOf($name));
    }

    /** @internal */
    public function columnAt(int $index): Column
    {
        return $this->columns[$index] ?? throw new InvalidArgumentException("There is no column at position {$index}.");
    }

    /** @return array<array-key, Column> by name; PHP makes a numeric name an integer key */
    public function columns(): array
    {
        return array_combine($this->schema->names(), $this->columns);
    }

    /**
     * @internal
     *
     * @return list<Column>
     */
    public function columnList(): array
    {
        return $this->columns;
    }

    /** @return array<array-key, mixed> one row, by column name */
    public function values(int $i): array
    {
        Bounds::index($i, $this->count);

        return array_map(static fn(Column $column): mixed => $column->value($i), $this->columns());
    }

    /** @return list<mixed> */
    public function reduceToArray(string $name): array
    {
        return $this->column($name)->values();
    }

    /** @return list<array<array-key, mixed>> with arrays in place of Json values */
    public function toArray(bool $withKeys = true): array
    {
        return RowArrays::fromColumns($withKeys ? $this->columns() : $this->columns, $this->count);
    }

    /** @return Generator<int, array<array-key, mixed>> the rows of `toArray()` */
    public function getIterator(): Generator
    {
        foreach (Pieces::of($this, self::ITERATED_ROWS) as $chunk) {
            foreach ($chunk->toArray() as $row) {
                yield $row;
            }
        }
    }

    /** @return list<array<array-key, mixed>|object> a JSON object for each row, with values as `to_json()` writes them */
    public function jsonSerialize(): array
    {
        return JsonRows::of($this->schema, $this->columns, $this->count);
    }

    public function slice(int $offset, int $length): self
    {
        Bounds::range($offset, $length, $this->count);

        return $length === $this->count
            ? $this
            : new self(
                $this->schema,
                array_map(static fn(Column $column): Column => $column->slice($offset, $length), $this->columns),
                $length,
            );
    }

    public function take(int $size): self
    {
        return $this->slice(0, $this->clamp($size));
    }

    public function drop(int $size): self
    {
        return $this->slice($this->clamp($size), $this->count - $this->clamp($size));
    }

    public function dropRight(int $size): self
    {
        return $this->slice(0, $this->count - $this->clamp($size));
    }

    public function remove(int $offset): self
    {
        Bounds::index($offset, $this->count);

        return $this->gather(array_values(array_diff_key(range(0, $this->count - 1), [$offset => true])));
    }

    /** @param list<int> $indices in any order, with repeats */
    public function gather(array $indices): self
    {
        if ($indices !== []) {
            Bounds::index(min($indices), $this->count);
            Bounds::index(max($indices), $this->count);
        }

        return new self(
            $this->schema,
            array_map(static fn(Column $column): Column => $column->take($indices), $this->columns),
            count($indices),
        );
    }

    /** @return Generator<int, self> */
    public function chunks(int $size): Generator
    {
        if ($size < 1) {
            throw new InvalidArgumentException("A chunk needs at least 1 row, but got {$size}.");
        }

        for ($offset = 0; $offset < $this->count; $offset += $size) {
            yield $this->slice($offset, min($size, $this->count - $offset));
        }
    }

    /** The columns stay in the schema's order. */
    public function select(string ...$names): self
    {
        $schema = $this->schema->keep(...$names);

        return new self($schema, array_map($this->column(...), $schema->names()), $this->count);
    }

    /** Casts by name. Columns that the schema does not name are dropped, and missing nullable ones are null. */
    public function castTo(Schema $schema, Backend $backend): self
    {
        return Reshaping::cast($this, $schema, $backend);
    }

    /** Matches by name and never casts. Missing nullable columns are null, and an extra column throws. */
    public function matchTo(Schema $schema, Backend $backend): self
    {
        foreach ($this->schema->missingFrom($schema->names()) as $extra) {
            throw SchemaMismatchException::extraColumn($extra);
        }

        return $this->project($schema, $backend);
    }

    /** As `matchTo()`, but extra columns are dropped. */
    public function project(Schema $schema, Backend $backend): self
    {
        return Reshaping::project($this, $schema, $backend);
    }

    /** The same columns under other definitions, by position. */
    public function withSchema(Schema $schema): self
    {
        return new self($schema, Conformance::inOrder($schema, $this->columns, $this->count), $this->count);
    }

    /** @param array<array-key, Column> $columns all by position, or some by name; the rest are kept from these rows */
    public function withColumns(Schema $schema, array $columns): self
    {
        $complete = array_is_list($columns) && count($columns) === $schema->count();

        return self::fromColumns(
            $schema,
            $complete ? $columns : $columns + array_intersect_key($this->columns(), $schema->definitions()),
            $this->count,
        );
    }

    public function adoptedBy(Backend $backend): self
    {
        return new self($this->schema, array_map($backend->adopt(...), $this->columns), $this->count);
    }

    private function clamp(int $size): int
    {
        return max(0, min($size, $this->count));
    }
}
