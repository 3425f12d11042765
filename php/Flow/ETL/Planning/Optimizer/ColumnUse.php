<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

use Closure;
use Flow\ETL\Planning\Logical\ColumnEdit;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\Prune;
use Flow\ETL\Planning\Logical\Node\Union;

/**
 * Works out, from the top of a chain down to its source, which columns something further on uses.
 *
 * @internal
 */
final class ColumnUse
{
    /**
     * @param ?Closure(LogicalPlan, list<string>): void $visit gets each node that is no ColumnEdit, and what is used of it
     * @return list<string> of the source, in any order
     */
    public static function ofSource(LogicalPlan $plan, ?Closure $visit = null): array
    {
        $used = array_fill_keys($plan->schema()->names(), true);

        for (; ($node = $plan->node) instanceof Node; $plan = $plan->inputs[0]) {
            $input = $plan->inputs[0]->physical()->output();

            if ($node instanceof ColumnEdit) {
                $added = $node->adds($input);

                if ($added !== null) {
                    unset($used[$added]);
                }

                foreach ($node->needs([], $input) as $name) {
                    $used[$name] = true;
                }

                continue;
            }

            $wanted = array_map(strval(...), array_keys($used));

            if ($visit !== null) {
                $visit($plan, $wanted);
            }

            $used = array_fill_keys($node->needs($wanted, $input), true);
        }

        return array_map(strval(...), array_keys($used));
    }

    /**
     * @param list<string> $used of the source
     * @return list<LogicalPlan> its inputs; those of a join or a union with only the columns that it needs
     */
    public static function inputs(LogicalPlan $source, array $used): array
    {
        $node = $source->node;

        if (!$node instanceof Join) {
            return $node instanceof Union
                ? array_map(static fn(LogicalPlan $input): LogicalPlan => Prune::to($used, $input), $source->inputs)
                : $source->inputs;
        }

        [$left, $right] = $source->inputs;
        [$ofLeft, $ofRight] = $node->needs($used, $left->schema(), $right->schema());

        return [Prune::to($ofLeft, $left), Prune::to($ofRight, $right)];
    }
}
