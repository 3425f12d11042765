<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Optimizer\ColumnUse;
use Flow\ETL\Planning\Optimizer\Rule;

/** Has a file source convert only the columns that something uses. */
final class PushProjectionIntoSource implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        if (!$plan->read->extractor instanceof FileSource) {
            return $plan;
        }

        $needed = ColumnUse::ofSource($plan);

        foreach ($plan->read->rowConditions() as $condition) {
            array_push($needed, ...Expressions::columns($condition) ?? []);
        }

        $all = $plan->read->schema()->names();
        $columns = array_values(array_intersect($all, $needed));

        return $columns === $all ? $plan : new LogicalPlan($plan->read->with(columns: $columns), $plan->nodes);
    }
}
