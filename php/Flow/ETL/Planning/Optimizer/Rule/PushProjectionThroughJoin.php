<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Values\Schema;

/** Has a join hold and give only the columns that something uses. The right side then asks its source for no others. */
final class PushProjectionThroughJoin implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        if (array_filter($plan->nodes, static fn(Node $node): bool => $node instanceof Join) === []) {
            return $plan;
        }

        $schemas = $plan->schemas();
        $needed = $schemas[count($plan->nodes)]->names();
        $nodes = [];

        for ($index = count($plan->nodes) - 1; $index >= 0; $index--) {
            $node = $plan->nodes[$index];
            $nodes[] = $node instanceof Join ? self::narrowed($node, $needed, $schemas[$index]) : $node;
            $needed = $node->needs($needed, $schemas[$index]);
        }

        return new LogicalPlan($plan->read, array_reverse($nodes));
    }

    /** @param list<string> $wanted */
    private static function narrowed(Join $join, array $wanted, Schema $input): Join
    {
        $needed = array_column($join->on->equalities(), 'right');

        foreach ($join->outputColumns($input) as $column) {
            if ($column->right !== null && in_array($column->name, $wanted, true)) {
                $needed[] = $column->right;
            }
        }

        $all = $join->rightSchema()->names();
        $kept = array_values(array_intersect($all, $needed));

        return $join->with(
            $kept === $all ? $join->right : $join->right->then(new Select(array_map(ColumnReference::of(...), $kept))),
            $wanted,
        );
    }
}
