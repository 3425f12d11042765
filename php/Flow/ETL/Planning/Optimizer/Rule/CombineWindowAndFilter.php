<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\WindowColumn;
use Flow\ETL\Planning\Optimizer\Rule;

/**
 * A ranking that is followed by a filter for its first places becomes a top-N of each partition, which sorts few rows.
 * The filter stays. One that can fail must see every row, so it allows none of this.
 */
final class CombineWindowAndFilter implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        [$nodes, $above] = [[], null];

        for ($part = $plan; ($node = $part->node) instanceof Node; $part = $part->inputs[0]) {
            if ($node instanceof WindowColumn && $above instanceof Filter && !$above->isHint) {
                $column = $node->ranking();
                $bounds = array_filter(array_map(static fn(ScalarFunction $conjunct): int => self::lastPlace(
                    $conjunct,
                    $column,
                ), $above->conjuncts()));

                if (
                    $bounds !== []
                    && $above->condition->deterministic()
                    && !Expressions::canFail(Expressions::bind($above->condition, $part->schema()))
                ) {
                    $node = $node->limited(min($bounds));
                }
            }

            $nodes[] = $node;
            $above = $node;
        }

        return $plan->withChain(array_reverse($nodes));
    }

    /** @return int no place after it passes the conjunct; 0 if none is known */
    private static function lastPlace(ScalarFunction $conjunct, ?string $column): int
    {
        if (!$conjunct instanceof Comparison) {
            return 0;
        }

        // The side with the place, the other, and the sign of their comparison for a later place.
        foreach ([[$conjunct->left, $conjunct->right, 1], [$conjunct->right, $conjunct->left, -1]] as [
            $place,
            $bound,
            $later,
        ]) {
            $answers = $conjunct->operator->answers();

            if (
                $place instanceof ColumnReference
                && $place->column === $column
                && $bound instanceof Literal
                && is_int($bound->value)
                && $bound->value > 0
                && !$answers[$later]
            ) {
                return $answers[0] ? $bound->value : $bound->value - 1;
            }
        }

        return 0;
    }
}
