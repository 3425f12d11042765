<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Constraint;

use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Operators\Sort\SortKeys;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\ETL\Values\SortOrder;

/** The rows must be in the order that `sortBy()` would give them. */
final class SortedByConstraint extends ColumnConstraint
{
    /** @var list<SortColumn> */
    private readonly array $order;

    private ?Rows $last = null;

    public function __construct(string|Reference|SortColumn $column, string|Reference|SortColumn ...$columns)
    {
        $this->order = array_map(
            static fn(string|Reference|SortColumn $one): SortColumn => $one instanceof SortColumn
                ? $one
                : ColumnReference::of($one)->asc(),
            [$column, ...array_values($columns)],
        );
    }

    public function columns(): array
    {
        return array_map(static fn(SortColumn $sort): string => $sort->column, $this->order);
    }

    public function start(Schema $schema): self
    {
        SortKeys::check($schema, $this->order, 'constraint_sorted_by()');

        $copy = clone $this;
        $copy->last = null;

        return $copy;
    }

    public function firstViolation(Rows $rows): ?int
    {
        if ($rows->isEmpty()) {
            return null;
        }

        $signs = array_fill(0, max(0, $rows->count()), 0);

        foreach ($this->order as $sort) {
            foreach (self::signs($sort, $this->last ?? $rows->take(1), $rows) as $row => $sign) {
                $signs[$row] = $signs[$row] === 0 ? $sign : $signs[$row];
            }
        }

        $this->last = $rows->drop($rows->count() - 1);
        $index = array_search(1, $signs, true);

        return $index === false ? null : $index;
    }

    public function violation(Rows $rows, int $index): string
    {
        return "{$this->values($rows, $index)} belongs before the row that it follows.";
    }

    public function toString(): string
    {
        return 'sorted by '
        . implode(', ', array_map(static fn(SortColumn $sort): string => $sort->toString(), $this->order));
    }

    /** @return list<int> for each row: -1 if the row above belongs before it, 1 if after it, 0 for a tie */
    private static function signs(SortColumn $sort, Rows $before, Rows $rows): array
    {
        $column = $rows->column($sort->column);
        $values = $column->physicals();
        $above = [$before->column($sort->column)->at(0), ...$values];
        $direction = $sort->order === SortOrder::ASC ? 1 : -1;
        $nulls = $sort->nulls === NullsOrder::LAST ? 1 : -1;
        $signs = [];

        foreach (Ordering::signs(ColumnKind::of($column->type()), $above, $values, $rows->count()) as $row => $sign) {
            $signs[] = $sign === null
                ? $nulls * ((int) ($above[$row] === null) - (int) ($values[$row] === null))
                : $direction * $sign;
        }

        return $signs;
    }
}
