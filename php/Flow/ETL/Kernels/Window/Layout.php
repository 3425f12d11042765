<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Window;

use Flow\ETL\Kernels\GroupTable;
use Flow\ETL\Kernels\StableSort;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\Types\Type;

/**
 * Lines rows up partition by partition, in order of first appearance, and within each in stable order.
 * Every row number that it gives counts in that line-up.
 *
 * @internal
 */
final class Layout
{
    /** @var list<int> where each row is in the input */
    public readonly array $positions;

    /** @var array<int, int> */
    private readonly array $partitions;

    /**
     * @param list<int> $keys
     * @param list<SortColumn> $order
     */
    public function __construct(
        private readonly Rows $rows,
        array $keys,
        private readonly array $order = [],
    ) {
        $groups = $this->groups(array_map($rows->columnAt(...), $keys));
        $members = array_fill_keys($groups, []);

        foreach (StableSort::positions($rows, $order) as $position) {
            $members[$groups[$position]][] = $position;
        }

        $partitions = [];
        $first = 0;

        foreach ($members as $positions) {
            $partitions[$first] = $first + count($positions);
            $first += count($positions);
        }

        $this->partitions = $partitions;
        $this->positions = array_values(array_merge(...$members));
    }

    /** @return array<int, int> for the first row of each partition, the first row after it */
    public function partitions(): array
    {
        return $this->partitions;
    }

    /** @return array<int, int> for the first of each run of rows that the order cannot tell apart, the first row after it */
    public function ties(): array
    {
        $groups = $this->groups(array_map(
            fn(SortColumn $by): Column => $this->rows->column($by->column),
            $this->order,
        ));
        $ties = [];
        $first = 0;

        foreach ($this->positions as $row => $position) {
            if (isset($this->partitions[$row]) || $groups[$position] !== $groups[$this->positions[$first]]) {
                $first = $row;
            }

            $ties[$first] = $row + 1;
        }

        return $ties;
    }

    /**
     * @param list<Column> $columns
     * @return list<int>
     */
    private function groups(array $columns): array
    {
        if ($columns === []) {
            return array_fill(0, max(0, $this->rows->count()), 0);
        }

        $table = new GroupTable(array_map(static fn(Column $column): Type => $column->type(), $columns));

        return $table->assign(array_map(static fn(Column $column): array => $column->physicals(), $columns));
    }
}
