<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Optimizer\ColumnUse;
use Flow\ETL\Planning\Optimizer\Rule;

/** Has a join hold and give only the columns that something uses. Each side then asks its source for no others. */
final class PushProjectionThroughJoin implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $source = $plan->source();
        $join = $source->node;

        if (!$join instanceof Join) {
            return $plan;
        }

        $used = ColumnUse::ofSource($plan);

        return $plan->withSource(new LogicalPlan($join->keeping($used), ColumnUse::inputs($source, $used)));
    }
}
