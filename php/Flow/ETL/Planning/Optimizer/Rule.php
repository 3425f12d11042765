<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

use Flow\ETL\Planning\Logical\LogicalPlan;

/** Rewrites a plan into one that gives the same rows with less work. */
interface Rule
{
    /** @internal */
    public function apply(LogicalPlan $plan): LogicalPlan;
}
