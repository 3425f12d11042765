<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Explain;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Write;
use Flow\ETL\Planning\Logical\Trigger;

/**
 * A write passes its rows on unchanged, so it is shown as a consumer beside the rest of the chain.
 *
 * @internal
 */
final class LogicalOutline
{
    public static function of(LogicalPlan $plan, Trigger $trigger): Item
    {
        $number = 1;
        $top = new Item('#1 Read', $plan->read->details());
        $writes = [];
        $endsInWrite = false;

        foreach ($plan->nodes as $node) {
            $item = new Item('#' . ++$number . ' ' . Expressions::shortName($node), $node->details(), [$top]);
            $endsInWrite = $node instanceof Write;

            if ($endsInWrite) {
                $writes[] = $item;
            } else {
                $top = $item;
            }
        }

        $result = ['Rows this plan hands out: to the trigger, or to the node reading it'];
        $consumers = match (true) {
            $trigger !== Trigger::run => [...$writes, new Item('#' . ++$number . ' Result', $result, [$top])],
            $endsInWrite => $writes,
            default => [...$writes, $top],
        };

        return count($consumers) === 1 ? $consumers[0] : new Item('Outputs', [], $consumers);
    }
}
