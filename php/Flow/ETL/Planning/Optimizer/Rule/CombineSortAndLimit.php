<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Offset;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\TopN;
use Flow\ETL\Planning\Optimizer\Rule;

/** A sort and a limit, with or without an offset between them, become a top-N, which holds few rows. */
final class CombineSortAndLimit implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $nodes = [];

        foreach ($plan->nodes as $node) {
            $last = $nodes[count($nodes) - 1] ?? null;
            $secondLast = $nodes[count($nodes) - 2] ?? null;

            $nodes = match (true) {
                // A limit of 0 reads nothing, while a top-N would read, and could fail on, every row.
                $node instanceof Limit && $node->limit === 0 => [...$nodes, $node],
                $node instanceof Limit && $last instanceof Sort => [
                    ...array_slice($nodes, 0, -1),
                    new TopN($last, $node->limit),
                ],
                $node instanceof Limit && $last instanceof Offset && $secondLast instanceof Sort => [
                    ...array_slice($nodes, 0, -2),
                    new TopN($secondLast, Limit::including($node->limit, $last->offset)),
                    $last,
                ],
                default => [...$nodes, $node],
            };
        }

        return new LogicalPlan($plan->read, $nodes);
    }
}
