<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Union;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Optimizer\ColumnUse;
use Flow\ETL\Planning\Optimizer\Rule;

/** Has a file source, or each input of a union, give only the columns that something uses. */
final class PushProjectionIntoSource implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $source = $plan->source();
        $node = $source->node;

        if (!$node instanceof Union && !($node instanceof Read && $node->extractor instanceof FileSource)) {
            return $plan;
        }

        $used = ColumnUse::ofSource($plan);

        foreach ($node instanceof Read ? $node->rowConditions() : [] as $condition) {
            array_push($used, ...Expressions::columns($condition) ?? []);
        }

        $kept = $source->schema()->keep(...array_filter($used, $source->schema()->has(...)));

        return match (true) {
            $kept->count() === $source->schema()->count() => $plan,
            $node instanceof Read => $plan->withSource(new LogicalPlan($node->with(columns: $kept->names()))),
            default => $plan->withSource(new LogicalPlan($node->keeping($kept), ColumnUse::inputs($source, $used))),
        };
    }
}
