<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\SourceRows;
use Flow\ETL\Planning\Optimizer\Joins\PredicateTransfer;
use Flow\ETL\Planning\Optimizer\WholePlanRule;

/**
 * Runs the small or filtered inputs of joins first, and has the larger ones skip the rows whose keys those lack. Only
 * the native engine acts on it.
 */
final class PassKeyFilters implements WholePlanRule
{
    /** @param int $fewestRows smaller inputs are left alone */
    public function __construct(
        private readonly int $fewestRows = self::FEWEST_ROWS,
    ) {}

    public function apply(LogicalPlan $plan): LogicalPlan
    {
        return $plan->joins && SourceRows::reach($plan, $this->fewestRows)
            ? (new PredicateTransfer($this->fewestRows))->rewrite($plan)
            : $plan;
    }
}
