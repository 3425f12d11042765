<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\ExpandColumn;
use Flow\ETL\Planning\Optimizer\Rule;

/** Has an expansion repeat only the columns that something after it uses. */
final class PushProjectionIntoExpand implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        if (array_filter($plan->nodes, static fn(Node $node): bool => $node instanceof ExpandColumn) === []) {
            return $plan;
        }

        $schemas = $plan->schemas();
        $needed = $schemas[count($plan->nodes)]->names();
        $nodes = [];

        for ($index = count($plan->nodes) - 1; $index >= 0; $index--) {
            $node = $plan->nodes[$index];
            $all = $schemas[$index + 1]->names();
            $used = array_values(array_intersect($all, $needed));
            $nodes[] = $node instanceof ExpandColumn && $used !== $all ? $node->keeping($used) : $node;
            $needed = $node->needs($needed, $schemas[$index]);
        }

        return new LogicalPlan($plan->read, array_reverse($nodes));
    }
}
