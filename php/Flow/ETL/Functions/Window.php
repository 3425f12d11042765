<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\Window\FrameBound;
use Flow\ETL\Kernels\Window\Frame;
use Flow\ETL\Values\Sort\SortColumn;

/** The rows that a window function sees. It is immutable, so one window can be the start of several. */
final class Window
{
    /**
     * @internal
     * @param list<string> $partitions
     * @param list<SortColumn> $order
     */
    public function __construct(
        /** @internal */
        public readonly array $partitions = [],
        /** @internal */
        public readonly array $order = [],
        private readonly ?Frame $frame = null,
    ) {}

    /** Has a function see only the rows with the same values in these columns. */
    public function partitionBy(string|Reference $ref, string|Reference ...$refs): self
    {
        $partitions = array_map(static fn(string|Reference $column): string => ColumnReference::of($column)->to(), [
            $ref,
            ...array_values($refs),
        ]);

        return new self($partitions, $this->order, $this->frame);
    }

    /** Orders each partition; a bare column sorts ascending, with nulls first. */
    public function orderBy(string|Reference|SortColumn $column, string|Reference|SortColumn ...$columns): self
    {
        $order = array_map(
            static fn(string|Reference|SortColumn $by): SortColumn => $by instanceof SortColumn
                ? $by
                : ColumnReference::of($by)->asc(),
            [$column, ...array_values($columns)],
        );

        return new self($this->partitions, $order, $this->frame);
    }

    /** Both ends are included. Without it, a frame is the whole partition or, if ordered, its start through the row's ties. */
    public function rowsBetween(FrameBound $start, FrameBound $end): self
    {
        return new self($this->partitions, $this->order, $start->through($end));
    }

    /** @internal */
    public function frame(): Frame
    {
        return $this->frame ?? new Frame(null, null, throughTies: $this->order !== []);
    }
}
