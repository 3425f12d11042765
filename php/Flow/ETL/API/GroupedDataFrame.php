<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Node\Pivot;
use Flow\ETL\Runtime\Config;

/** What `groupBy()` returns. `aggregate()` makes it a frame again. */
final class GroupedDataFrame
{
    /**
     * @internal
     * @param list<Reference> $keys
     * @param ?array{string, PivotValues} $pivot
     */
    public function __construct(
        private readonly LogicalPlan $plan,
        private readonly Config $config,
        private readonly array $keys,
        private readonly Budget $budget,
        private readonly ?array $pivot = null,
    ) {}

    /** Has the one aggregate give a column for each of these values of `$ref`. A cell with no rows is null. */
    public function pivot(Reference $ref, PivotValues $values): self
    {
        $known = $values->discoverUpTo === null
            ? $values
            : PivotDiscovery::run($this->plan, $this->config, $ref->to(), $values->discoverUpTo);

        return new self($this->plan, $this->config, $this->keys, $this->budget, [$ref->to(), $known]);
    }

    /** A row for each group, in order of first appearance: the keys, then the aggregates. */
    public function aggregate(AggregatingFunction ...$aggregations): DataFrame
    {
        if ($this->pivot !== null) {
            [$column, $values] = $this->pivot;
            $aggregation = count($aggregations) === 1
                ? array_values($aggregations)[0]
                : throw new InvalidArgumentException(
                    'pivot() needs exactly one aggregation, but got ' . count($aggregations) . '.',
                );

            return new DataFrame(
                $this->plan->then(new Pivot($this->keys, $column, $values, $aggregation, $this->budget)),
                $this->config,
            );
        }

        if ($aggregations === [] && $this->keys === []) {
            throw new InvalidArgumentException('aggregate() needs at least one aggregation, such as count().');
        }

        return new DataFrame(
            $this->plan->then(new Aggregate($this->keys, array_values($aggregations), $this->budget)),
            $this->config,
        );
    }
}
