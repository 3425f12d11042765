<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\IO\Extractor\RowsExtractor;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Count;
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
        $read = $plan->read;
        $untouched = $read->conditions === [] && $read->limit === null && $read->offset === 0;
        $rows = $untouched && ($plan->nodes[0] ?? null) instanceof Count
            ? $read->extractor->statistics()->rows->exactly()
            : null;

        if ($rows === null) {
            return $plan;
        }

        $count = Rows::of($plan->schema(), [new PhpColumn(new IntegerType(), [$rows])], 1);

        return new LogicalPlan(new Read(new RowsExtractor($count)));
    }
}
