<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Constraint;

use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Kernels\RowKeys;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/** No two rows may agree in all of these columns. Null equals null. Every key is held in memory. */
final class UniqueConstraint extends ColumnConstraint
{
    /** @var list<string> */
    private readonly array $columns;

    /** @var ?list<int> */
    private ?array $indexes = null;

    /** @var array<array-key, true> */
    private array $seen = [];

    public function __construct(string|Reference $column, string|Reference ...$columns)
    {
        $this->columns = array_map(static fn(string|Reference $one): string => ColumnReference::of($one)->to(), [
            $column,
            ...array_values($columns),
        ]);
    }

    public function columns(): array
    {
        return $this->columns;
    }

    public function start(Schema $schema): self
    {
        $copy = clone $this;
        $copy->indexes = array_map($schema->indexOf(...), $this->columns);
        $copy->seen = [];

        return $copy;
    }

    public function firstViolation(Rows $rows): ?int
    {
        foreach (RowKeys::grouping(
            $rows,
            $this->indexes ?? array_map($rows->schema()->indexOf(...), $this->columns),
        ) as $row => $key) {
            if (isset($this->seen[$key])) {
                return $row;
            }

            $this->seen[$key] = true;
        }

        return null;
    }

    public function violation(Rows $rows, int $index): string
    {
        return "an earlier row has {$this->values($rows, $index)} too.";
    }

    public function toString(): string
    {
        return 'unique on ' . implode(', ', $this->columns);
    }
}
