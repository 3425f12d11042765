<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Batch;
use Flow\ETL\Planning\Logical\Node\Collect;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Offset;
use Flow\ETL\Planning\Logical\Node\Rename;
use Flow\ETL\Planning\Logical\Node\RenameEach;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\Union;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Optimizer\Rule;

/** Tells the source, or each input of a union, how many rows are enough. It is a hint, so the limit stays in the plan. */
final class PushLimitIntoSource implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $skipped = 0;

        foreach ($plan->chain() as $node) {
            if ($node instanceof Limit) {
                return self::limited($plan, Limit::including($node->limit, $skipped));
            }

            if ($node instanceof Offset) {
                $skipped = Limit::including($skipped, $node->offset);
            } elseif (
                !$node instanceof Select
                && !$node instanceof Drop
                && !$node instanceof Rename
                && !$node instanceof RenameEach
                && !$node instanceof Batch
                && !$node instanceof Collect
                && !$node instanceof WithColumn
            ) {
                break;
            }
        }

        return $plan;
    }

    private static function limited(LogicalPlan $plan, int $limit): LogicalPlan
    {
        $source = $plan->source()->node;

        return match (true) {
            $source instanceof Read => $plan->withSource(new LogicalPlan($source->with(limit: $limit))),
            $source instanceof Union => $plan->mapInputs(static fn(LogicalPlan $input): LogicalPlan => $input->then(
                new Limit($limit),
            )),
            default => $plan,
        };
    }
}
