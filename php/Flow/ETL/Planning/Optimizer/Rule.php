<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

use Flow\ETL\Planning\Logical\LogicalPlan;

/** Rewrites a plan into one that gives the same rows with less work. */
interface Rule
{
    /**
     * Rewrites the top of a subtree: its source, and the chain above that. To move work further down, it puts a node
     * on an input of that source. The optimizer then calls it for each input.
     *
     * @internal
     */
    public function apply(LogicalPlan $plan): LogicalPlan;
}
