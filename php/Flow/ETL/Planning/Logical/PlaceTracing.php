<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Planning\Logical\Node\Batch;
use Flow\ETL\Planning\Logical\Node\BatchBy;
use Flow\ETL\Planning\Logical\Node\Check;
use Flow\ETL\Planning\Logical\Node\Collect;
use Flow\ETL\Planning\Logical\Node\Composed;
use Flow\ETL\Planning\Logical\Node\Distinct;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\DuplicateRow;
use Flow\ETL\Planning\Logical\Node\ExpandColumn;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\JoinOnPaths;
use Flow\ETL\Planning\Logical\Node\LastOfEachKey;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Offset;
use Flow\ETL\Planning\Logical\Node\Rename;
use Flow\ETL\Planning\Logical\Node\RenameEach;
use Flow\ETL\Planning\Logical\Node\Repartition;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\TopN;
use Flow\ETL\Planning\Logical\Node\Transform;
use Flow\ETL\Planning\Logical\Node\Union;
use Flow\ETL\Planning\Logical\Node\UnpackColumn;
use Flow\ETL\Planning\Logical\Node\Unpivot;
use Flow\ETL\Planning\Logical\Node\Until;
use Flow\ETL\Planning\Logical\Node\UntypedClosure;
use Flow\ETL\Planning\Logical\Node\WindowColumn;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Values\Schema;

/**
 * Has the rows of a plan bring their places in the source along, in hidden columns.
 *
 * @internal
 */
final class PlaceTracing
{
    /** These pass on the columns that they do not name, and show them to nobody. */
    private const CARRIERS = [
        Batch::class,
        BatchBy::class,
        Collect::class,
        Distinct::class,
        Drop::class,
        DuplicateRow::class,
        ExpandColumn::class,
        Filter::class,
        LastOfEachKey::class,
        Limit::class,
        Offset::class,
        Rename::class,
        RenameEach::class,
        Repartition::class,
        Sort::class,
        TopN::class,
        UnpackColumn::class,
        Unpivot::class,
        Until::class,
        WindowColumn::class,
        WithColumn::class,
    ];

    /** Null if a row of the plan does not stand for one row of a source that knows its place. */
    public static function of(LogicalPlan $plan): ?LogicalPlan
    {
        for ($above = []; ($node = $plan->node) instanceof Node; $plan = $plan->inputs[0]) {
            if ($node instanceof Check) {
                return $node->hasPlaces
                    ? $plan->inputs[0]->then(
                        CallSites::inherit($node->passingPlaces(), $node),
                        ...array_reverse($above),
                    )
                    : null;
            }

            $carrier = self::carrier($node);

            if ($carrier === null) {
                return null;
            }

            $above[] = CallSites::inherit($carrier, $node);
        }

        return self::source($plan)?->then(...array_reverse($above));
    }

    private static function carrier(Node $node): ?Node
    {
        return match (true) {
            $node instanceof Select => new Select([
                ...$node->columns,
                ...array_map(ColumnReference::of(...), Hidden::PLACE),
            ]),
            $node instanceof UntypedClosure => $node->column === null ? null : $node,
            $node instanceof Transform => $node->onlyNumbersRows() ? $node : null,
            $node instanceof Composed && $node->verb === Select::class => new Composed(
                Select::class,
                $node->details(),
                static fn(Schema $input): array => array_map(
                    static fn(Node $part): Node => self::carrier($part) ?? $part,
                    $node->nodes($input),
                ),
            ),
            default => in_array($node instanceof Composed ? $node->verb : $node::class, self::CARRIERS, true)
                ? $node
                : null,
        };
    }

    private static function source(LogicalPlan $plan): ?LogicalPlan
    {
        $node = $plan->node;

        if ($node instanceof Read) {
            $placed = $node->placed();

            return $placed === null ? null : new LogicalPlan(CallSites::inherit($placed, $node));
        }

        // A row of a join takes the place of its left row.
        $inputs = match (true) {
            $node instanceof Join, $node instanceof JoinOnPaths => [self::of($plan->inputs[0]), $plan->inputs[1]],
            $node instanceof Union && $node->takesAnyColumns(),
            $node instanceof Shorthand && $node->takesAnyColumns(),
                => array_map(self::of(...), $plan->inputs),
            default => [null],
        };

        /** @var list<LogicalPlan> $traced */
        $traced = array_filter($inputs);

        return count($traced) < count($inputs) ? null : new LogicalPlan($node, $traced);
    }
}
