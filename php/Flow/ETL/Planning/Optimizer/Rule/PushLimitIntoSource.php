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
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Planning\Optimizer\Rule;

/** Tells the source how many rows are enough. It is a hint, so the limit stays in the plan. */
final class PushLimitIntoSource implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $skipped = 0;

        foreach ($plan->nodes as $node) {
            if ($node instanceof Limit) {
                return new LogicalPlan(
                    $plan->read->with(limit: Limit::including($node->limit, $skipped)),
                    $plan->nodes,
                );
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
}
