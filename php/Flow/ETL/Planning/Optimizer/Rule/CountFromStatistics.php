<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\IO\Extractor\RowsExtractor;
use Flow\ETL\Planning\Logical\Estimates;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Count;
use Flow\ETL\Planning\Logical\Node\Union;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Rows;
use Flow\Types\Type\Native\IntegerType;

/** Answers `count()` without reading when it sits right on a source that knows its number of rows. */
final class CountFromStatistics implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $rows = $plan->node instanceof Count && self::onlyReads($plan->inputs[0])
            ? (new Estimates())->of($plan->inputs[0])->rows->exactly()
            : null;

        return (
            $rows === null
                ? $plan
                : LogicalPlan::read(new RowsExtractor(Rows::of(
                    $plan->schema(),
                    [new PhpColumn(new IntegerType(), [$rows])],
                    1,
                )))
        );
    }

    /** Any other node may fail on a row, or write it. */
    private static function onlyReads(LogicalPlan $plan): bool
    {
        $node = $plan->node;

        return $node instanceof Read
            ? $node->conditions === [] && $node->limit === null && $node->offset === 0
            : $node instanceof Union && array_filter($plan->inputs, self::onlyReads(...)) === $plan->inputs;
    }
}
