<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\ExpandColumn;
use Flow\ETL\Planning\Optimizer\ColumnUse;
use Flow\ETL\Planning\Optimizer\Rule;

/** Has an expansion repeat only the columns that something after it uses. */
final class PushProjectionIntoExpand implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $nodes = $plan->chain();

        if (array_filter($nodes, static fn(Node $node): bool => $node instanceof ExpandColumn) === []) {
            return $plan;
        }

        $narrowed = [];
        ColumnUse::ofSource($plan, static function (LogicalPlan $part, array $wanted) use (&$narrowed): void {
            if ($part->node instanceof ExpandColumn) {
                $all = $part->schema()->names();
                $used = array_values(array_intersect($all, $wanted));
                $narrowed[] = $used === $all ? $part->node : $part->node->keeping($used);
            }
        });

        foreach ($nodes as $index => $node) {
            $nodes[$index] = $node instanceof ExpandColumn ? array_pop($narrowed) ?? $node : $node;
        }

        return $plan->withChain(array_values($nodes));
    }
}
