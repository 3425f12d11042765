<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Optimizer\Rule;

/** Of limits in a row, only the smallest stays. */
final class CombineLimits implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        /** @var list<Node> $nodes */
        $nodes = [];

        foreach ($plan->chain() as $node) {
            $before = $nodes[count($nodes) - 1] ?? null;

            if ($node instanceof Limit && $before instanceof Limit) {
                array_pop($nodes);
                $node = new Limit(min($node->limit, $before->limit));
            }

            $nodes[] = $node;
        }

        return $plan->withChain($nodes);
    }
}
