<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Runtime\Config;

final class GroupedDataFrame
{
    /**
     * @internal
     * @param list<Reference> $keys
     */
    public function __construct(
        private readonly LogicalPlan $plan,
        private readonly Config $config,
        private readonly array $keys,
        private readonly Budget $budget,
    ) {}

    /** A row for each group, in order of first appearance: the keys, then the aggregates. */
    public function aggregate(AggregatingFunction ...$aggregations): DataFrame
    {
        if ($aggregations === [] && $this->keys === []) {
            throw new InvalidArgumentException('aggregate() needs at least one aggregation, such as count().');
        }

        return new DataFrame(
            $this->plan->then(new Aggregate($this->keys, array_values($aggregations), $this->budget)),
            $this->config,
        );
    }
}
