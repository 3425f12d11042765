<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Planning\Join\SideFilters;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Optimizer\Origins;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Values\Schema;

/**
 * Moves a conjunct on the columns of one side of a join into that side, and copies one on keys to the other side.
 *
 * A conjunct stays if the join pads its side with nulls, since a row filtered out early would come back as padding.
 * It also stays if it can fail, since it would meet rows that the join drops.
 */
final class PushFilterThroughJoin implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        // From the last join to the first, so that a conjunct can pass several.
        foreach (array_reverse($plan->nodes, true) as $index => $node) {
            if ($node instanceof Join) {
                $before = new LogicalPlan($plan->read, array_slice($plan->nodes, 0, $index));
                $after = array_slice($plan->nodes, $index + 1);
                $plan = new LogicalPlan($plan->read, [
                    ...$before->nodes,
                    ...self::push($node, $before->schema(), $after),
                ]);
            }
        }

        return $plan;
    }

    /**
     * @param list<Node> $after
     * @return list<Node> what stands in place of the join and of the nodes after it
     */
    private static function push(Join $join, Schema $input, array $after): array
    {
        $sides = new SideFilters($join, $input);
        $names = array_column($join->outputColumns($input), 'name');
        $origins = array_combine($names, $names);
        $nodes = [];

        foreach ($after as $node) {
            if (!$node instanceof Filter || $origins === []) {
                $origins = Origins::after($node, $origins);
                $nodes[] = $node;

                continue;
            }

            $kept = [];

            foreach ($node->conjuncts() as $conjunct) {
                $columns = Expressions::columns($conjunct) ?? [];
                $canMove =
                    $columns !== [] && $conjunct->deterministic() && array_diff($columns, array_keys($origins)) === [];

                if (!$canMove || !$sides->take(Expressions::renamed($conjunct, $origins))) {
                    $kept[] = $conjunct;
                }
            }

            if ($kept !== []) {
                $nodes[] = Filter::of($kept);
            }
        }

        return [...$sides->nodes(), ...$nodes];
    }
}
