<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\DataFrameExtractor;
use Flow\ETL\Functions\Join\Condition;
use Flow\ETL\Functions\Join\Equality;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Functions\Join\Junction;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;

/**
 * The condition of a join, and a prefix for every right column. An expression reads those under their prefixed names.
 *
 * @param array<array-key, string|Reference|Condition|ScalarFunction>|string|Condition|ScalarFunction $comparisons
 *     names of both sides, pairs such as `'customer_id' => 'id'`, comparisons and boolean expressions; all must hold
 * @param string $join_prefix goes in front of the name of every right column
 */
function join_on(array|string|Condition|ScalarFunction $comparisons, string $join_prefix = ''): Expression
{
    return Expression::on($comparisons, $join_prefix);
}

/** Matches a left column with a right one, converting different types as `equals()` does. */
function equal(string|Reference $left, string|Reference $right): Condition
{
    return new Equality($left, $right);
}

/** Matches a left column with a right one, and refuses columns whose types differ. */
function identical(string|Reference $left, string|Reference $right): Condition
{
    return new Equality($left, $right, strict: true);
}

/** Matches the rows for which every comparison holds. */
function compare_all(Condition $comparison, Condition ...$comparisons): Condition
{
    return new Junction([$comparison, ...\array_values($comparisons)]);
}

/** Matches the rows for which at least one comparison holds. */
function compare_any(Condition $comparison, Condition ...$comparisons): Condition
{
    return new Junction([$comparison, ...\array_values($comparisons)], any: true);
}

/** Reads the rows of another frame. */
function from_data_frame(DataFrame $data_frame): DataFrameExtractor
{
    return $data_frame->extractor();
}
