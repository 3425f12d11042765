<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Join\SideFilters;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Optimizer\Conjuncts;
use Flow\ETL\Planning\Optimizer\Rule;

/**
 * Moves a conjunct on the columns of one side of a join into that side, and copies one on keys to the other side.
 * Each side also gets what an OR over both implies for it.
 *
 * A conjunct stays if the join pads its side with nulls, since a row filtered out early would come back as padding.
 * It also stays if it can fail, since it would meet rows that the join drops.
 */
final class PushFilterThroughJoin implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $source = $plan->source();

        if (!$source->node instanceof Join || !Conjuncts::standIn($plan)) {
            return $plan;
        }

        $sides = new SideFilters($source->node, $source->inputs[0], $source->inputs[1]);
        $nodes = Conjuncts::offer($plan, static fn(ScalarFunction $conjunct, bool $_isGuarded): bool => $sides->take(
            $conjunct,
        ));

        return $sides->plan()->then(...$nodes);
    }
}
