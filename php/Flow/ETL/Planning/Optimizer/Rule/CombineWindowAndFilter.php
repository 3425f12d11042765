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
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\WindowColumn;
use Flow\ETL\Planning\Optimizer\Origins;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Values\Schema;

/**
 * A ranking that is followed by a filter for its first places becomes a top-N of each partition, which sorts few rows.
 * The filter stays. One that can fail must see every row, so it allows none of this.
 */
final class CombineWindowAndFilter implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        // The filter above with its input, and the nodes between, which only pick columns.
        [$nodes, $filter, $tested, $between] = [[], null, $plan, []];

        for ($part = $plan; ($node = $part->node) instanceof Node; $part = $part->inputs[0]) {
            if ($node instanceof WindowColumn && $filter !== null) {
                $node = self::limited($node, $between, $filter, $tested->schema());
            }

            $nodes[] = $node;

            if ($node instanceof Select || $node instanceof Drop) {
                $between = [$node, ...$between];
            } else {
                [$filter, $tested, $between] = [
                    $node instanceof Filter && !$node->isHint ? $node : null,
                    $part->inputs[0],
                    [],
                ];
            }
        }

        return $plan->withChain(array_reverse($nodes));
    }

    /** @param list<Node> $between */
    private static function limited(WindowColumn $window, array $between, Filter $filter, Schema $tested): WindowColumn
    {
        $column = $window->ranking();

        if ($column === null) {
            return $window;
        }

        $origins = new Origins([$column => $column]);
        array_map($origins->pass(...), $between);
        $bounds = array_filter(array_map(static fn(ScalarFunction $conjunct): int => self::lastPlace(
            $origins->trace($conjunct),
            $column,
        ), $filter->conjuncts()));

        return $bounds !== []
        && $filter->condition->deterministic()
        && !Expressions::canFail(Expressions::bind($filter->condition, $tested))
            ? $window->limited(min($bounds))
            : $window;
    }

    /** @return int no place after it passes the conjunct; 0 if none is known */
    private static function lastPlace(?ScalarFunction $conjunct, string $column): int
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
