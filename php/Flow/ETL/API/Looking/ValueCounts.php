<?php

declare(strict_types=1);

namespace Flow\ETL\API\Looking;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Aggregate\Count;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Logical\Temporary;

/** @internal */
final class ValueCounts
{
    /** @param list<ScalarFunction> $keys */
    public static function of(DataFrame $frame, array $keys): DataFrame
    {
        if ($keys === []) {
            throw new InvalidArgumentException(
                "valueCounts() needs at least one column, as in valueCounts('country').",
            );
        }

        $count = Temporary::name('count', array_map(Expressions::name(...), $keys));

        return $frame
            ->groupBy($keys)
            ->aggregate(new Count(name: $count))
            ->sortBy((new ColumnReference($count))->desc());
    }
}
