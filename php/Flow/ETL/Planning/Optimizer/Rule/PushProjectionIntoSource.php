<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Optimizer\Rule;

/** Has a file source convert only the columns that something uses. */
final class PushProjectionIntoSource implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        if (!$plan->read->extractor instanceof FileSource) {
            return $plan;
        }

        $schemas = $plan->schemas();
        $needed = $schemas[count($plan->nodes)]->names();

        for ($index = count($plan->nodes) - 1; $index >= 0; $index--) {
            $needed = $plan->nodes[$index]->needs($needed, $schemas[$index]);
        }

        foreach ($plan->read->rowConditions() as $condition) {
            array_push($needed, ...Expressions::columns($condition) ?? []);
        }

        $all = $schemas[0]->names();
        $columns = array_values(array_intersect($all, $needed));

        return $columns === $all ? $plan : new LogicalPlan($plan->read->with(columns: $columns), $plan->nodes);
    }
}
