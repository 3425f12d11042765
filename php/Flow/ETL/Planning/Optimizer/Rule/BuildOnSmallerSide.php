<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\SourceRows;
use Flow\ETL\Planning\Optimizer\Joins\BuildSides;
use Flow\ETL\Planning\Optimizer\WholePlanRule;

/**
 * Has a join hash its left side if that is clearly the smaller one, and a sort or a group further on can restore the
 * order of the rows. A semi or an anti join whose right side might not fit keeps each of its keys only once.
 */
final class BuildOnSmallerSide implements WholePlanRule
{
    /** @param int $fewestRows smaller inputs are left alone */
    public function __construct(
        private readonly int $fewestRows = self::FEWEST_ROWS,
    ) {}

    public function apply(LogicalPlan $plan): LogicalPlan
    {
        return $plan->joins && SourceRows::reach($plan, $this->fewestRows)
            ? (new BuildSides($this->fewestRows))->rewrite($plan)
            : $plan;
    }
}
