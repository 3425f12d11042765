<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Joins;

use Flow\ETL\Functions\Aggregate\FirstPlace;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Planning\Logical\Estimates;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Node\Distinct;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\NumberRows;
use Flow\ETL\Planning\Logical\Node\Prune;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\TopN;
use Flow\ETL\Planning\Logical\SourceRows;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Sort\SortColumn;

/**
 * Chooses the side that each join hashes. If it is the left one, the pairs come in the order of the right rows, and a
 * stable sort by the number of the left row would restore the written order. So that number goes along to the next
 * sort, as its last key, or to the next group, where it orders the groups.
 *
 * @internal
 */
final class BuildSides
{
    /** The right side must be so many times larger, since estimates are rough. */
    private const CLEARLY = 3;

    /** A key takes about 40 bytes, and a join may hold about a quarter of its budget. */
    private const BUDGET_PER_KEY = 160;

    private readonly Estimates $estimates;

    public function __construct(
        private readonly int $fewestRows,
    ) {
        $this->estimates = new Estimates(isRough: true);
    }

    public function rewrite(LogicalPlan $plan): LogicalPlan
    {
        if (!$plan->joins) {
            return $plan;
        }

        $spine = $plan->spine();
        [$order, $above, $buildsLeft] = [new RowOrder(), [], []];

        for ($position = count($spine) - 1; $position > 0; $position--) {
            $above[$position] = $order;
            $buildsLeft[$position] = $order->isRestorable && $this->gainsByLeft($spine[$position]);
            // The left rows are numbered as they come, so they must come in order.
            $order = $buildsLeft[$position] ? new RowOrder($order->isSeen) : $order->below($spine[$position]);
        }

        [$result, $number] = [array_shift($spine)->mapInputs($this->rewrite(...)), null];

        foreach ($spine as $index => $part) {
            [$node, $order] = [$part->node, $above[$index + 1]];

            if ($node instanceof Join && $buildsLeft[$index + 1]) {
                $number = $order->isSeen ? self::freeName($spine) : null;
                $result = $number === null ? $result : $result->then(new NumberRows($number));
                $node = $node->buildingLeft();
            }

            if ($node instanceof Join) {
                $node = $number === null ? $node : $node->alsoKeeping($number);
                $result = new LogicalPlan($node, [$result, $this->rightSide($part, $node)]);
            } elseif ($number === null || !$node instanceof Node) {
                $result = $part->over($result);
            } else {
                $nodes = self::carrying($node, $number, $order);
                $number = end($nodes) instanceof Drop && end($nodes) !== $node ? null : $number;
                $result = $result->then(...$nodes);
            }
        }

        return $result;
    }

    /** @return non-empty-list<Node> in place of one that gets the number; they end by dropping it once it has done its job */
    private static function carrying(Node $node, string $number, RowOrder $above): array
    {
        // Right rows without a match have no number, and come last.
        $last = new SortColumn($number, nulls: NullsOrder::LAST);

        return match (true) {
            $node instanceof Sort => [$node->thenBy($last), new Drop([$number])],
            $node instanceof TopN => [new TopN($node->sort->thenBy($last), $node->limit), new Drop([$number])],
            $node instanceof Aggregate => [
                $node->with(new FirstPlace(new ColumnReference($number))),
                ...($above->sortedBy !== [] ? [] : [new Sort([$last], $node->budget), new Drop([$number])]),
            ],
            $node instanceof Select => [new Select([...$node->columns, new ColumnReference($number)])],
            $node instanceof Prune => [$node->alsoKeeping($number)],
            default => [$node],
        };
    }

    private function gainsByLeft(LogicalPlan $part): bool
    {
        $join = $part->node;

        if (!$join instanceof Join || !$join->type->hasRightColumns() || !$this->hasLargerRight($part, $join)) {
            return false;
        }

        [$left, $right] = $part->inputs;
        $arePlain = count($join->plainKeys($left->schema(), $right->schema())) === count($join->on->keys());

        // The key that a full join shares would come from the other side.
        return ($arePlain || $join->type !== JoinType::full) && Effects::allowAnyTime($part);
    }

    private function hasLargerRight(LogicalPlan $part, Join $join): bool
    {
        [$left, $right] = array_map($this->estimates->count(...), $part->inputs);

        return (
            !$join->isCross()
            && $join->on->hasOnlyKeys()
            && $right >= $this->fewestRows
            && $right >= ($this->fewestRows === 0 ? $left : $left * self::CLEARLY)
            && SourceRows::below($part) < SourceRows::UNKNOWN
            && Effects::allowFewerRows($part)
        );
    }

    private function rightSide(LogicalPlan $part, Join $join): LogicalPlan
    {
        $right = $this->rewrite($part->inputs[1]);
        $keys = array_values(array_unique(array_column($join->on->keys(), 'right')));
        // Hashing all the keys is quicker while they fit.
        $mightSpill = $this->estimates->count($part->inputs[1]) > ($join->budget->bytes / self::BUDGET_PER_KEY);

        return $keys !== [] && !$join->type->hasRightColumns() && $mightSpill && $this->hasLargerRight($part, $join)
            ? $right->then(new Distinct($keys, $join->budget))
            : $right;
    }

    /** @param list<LogicalPlan> $spine */
    private static function freeName(array $spine): string
    {
        $taken = [];

        foreach ($spine as $part) {
            $taken += array_flip($part->inputs[0]->physical()->output()->names());
            $taken += array_flip($part->physical()->output()->names());
            $taken += array_flip($part->node instanceof Drop ? $part->node->columns : []);
        }

        return Temporary::name('left row', array_map(strval(...), array_keys($taken)));
    }
}
