<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\NumberRows;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\WindowColumn;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Values\Sort\SortColumn;

/** Windows in a row with the same partitions and order, which must keep the order of the rows, restore it once. */
final class CombineWindows implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $nodes = [];

        // From the top down.
        for ($part = $plan; ($node = $part->node) instanceof Node; $part = $part->inputs[0]) {
            [$top, $windows] = [$part, array_filter([self::window($part)])];

            while (
                $windows !== []
                && ($below = self::window($part->inputs[0])) !== null
                && $below->sortsFor($windows[0])
            ) {
                [$part, $windows] = [$part->inputs[0], [$below, ...$windows]];
            }

            array_push($nodes, ...count($windows) > 1 ? array_reverse(self::combined($windows, $top)) : [$node]);
        }

        return $plan->withChain(array_reverse($nodes));
    }

    /** Not one that also converts values, since an error would then name another row. */
    private static function window(LogicalPlan $part): ?WindowColumn
    {
        $node = $part->node;

        return $node instanceof WindowColumn
        && $node->keepsOrder
        && count($node->reordering()->steps($part->inputs[0]->schema(), afterWrite: false)) === 1
            ? $node
            : null;
    }

    /**
     * @param non-empty-list<WindowColumn> $windows
     * @return list<Node>
     */
    private static function combined(array $windows, LogicalPlan $top): array
    {
        $place = Temporary::name('row number', $top->schema()->names());

        return [
            new NumberRows($place),
            ...array_map(static fn(WindowColumn $window): WindowColumn => $window->reordering(), $windows),
            new Sort([new SortColumn($place)], $windows[0]->budget),
            new Drop([$place]),
        ];
    }
}
