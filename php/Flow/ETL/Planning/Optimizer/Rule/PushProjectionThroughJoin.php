<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\Prune;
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

        [$left, $right] = $source->inputs;
        $used = ColumnUse::ofSource($plan);
        $isUsed = array_flip($used);
        $ofRight = array_column($join->on->equalities(), 'right');

        foreach ($join->outputColumns($left->schema(), $right->schema()) as $column) {
            if ($column->right !== null && isset($isUsed[$column->name])) {
                $ofRight[] = $column->right;
            }
        }

        return $plan->withSource(new LogicalPlan($join->keeping($used), [
            Prune::to([...$used, ...array_column($join->on->equalities(), 'left')], $left),
            Prune::to($ofRight, $right),
        ]));
    }
}
