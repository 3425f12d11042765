<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;

/** A grouping that is put together apart from a frame, for `aggregateBy()`. Its methods change it and return it. */
final class GroupBy
{
    /**
     * @internal
     * @var list<string|ScalarFunction>
     */
    public readonly array $columns;

    /** @var list<ScalarFunction|AggregatingFunction> */
    private array $aggregations = [];

    /** @var ?array{Reference, PivotValues} */
    private ?array $pivot = null;

    public function __construct(string|ScalarFunction ...$columns)
    {
        $this->columns = array_values($columns);
    }

    public function aggregate(ScalarFunction|AggregatingFunction ...$aggregations): self
    {
        $this->aggregations = array_values($aggregations);

        return $this;
    }

    public function pivot(Reference $ref, PivotValues $values): self
    {
        $this->pivot = [$ref, $values];

        return $this;
    }

    /**
     * @internal
     * @return list<ScalarFunction|AggregatingFunction>
     */
    public function aggregations(): array
    {
        return $this->aggregations;
    }

    /**
     * @internal
     * @return ?array{Reference, PivotValues}
     */
    public function pivotedBy(): ?array
    {
        return $this->pivot;
    }
}
