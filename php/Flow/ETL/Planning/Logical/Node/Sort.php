<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Processor\SortProcessor;
use Flow\ETL\Operators\Sort\SortKeys;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Sort\SortColumn;

/** @internal */
final class Sort implements Node
{
    /** @param list<SortColumn> $columns */
    public function __construct(
        public readonly array $columns,
        public readonly Budget $budget,
    ) {}

    public function thenBy(SortColumn $column): self
    {
        return new self([...$this->columns, $column], $this->budget);
    }

    public function details(): array
    {
        return [SortKeys::line($this->columns)];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new SortProcessor($input, $this->columns, clone $this->budget)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...$wanted, ...array_map(static fn(SortColumn $sort): string => $sort->column, $this->columns)];
    }
}
