<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\Aggregate\Average;
use Flow\ETL\Functions\Aggregate\Collect;
use Flow\ETL\Functions\Aggregate\CollectUnique;
use Flow\ETL\Functions\Aggregate\Count;
use Flow\ETL\Functions\Aggregate\CountDistinct;
use Flow\ETL\Functions\Aggregate\First;
use Flow\ETL\Functions\Aggregate\Last;
use Flow\ETL\Functions\Aggregate\Max;
use Flow\ETL\Functions\Aggregate\Median;
use Flow\ETL\Functions\Aggregate\Min;
use Flow\ETL\Functions\Aggregate\StandardDeviation;
use Flow\ETL\Functions\Aggregate\StringAggregate;
use Flow\ETL\Functions\Aggregate\Sum;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Number\RoundMode;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Values\SortOrder;

/** Counts the values that are not null or, without a column, the rows. */
function count(string|Reference|null $ref = null): AggregatingFunction&WindowFunction
{
    return new Count($ref === null ? null : ColumnReference::of($ref));
}

/** Adds up a group, integers and decimals exactly; `$exact` adds floats as the decimals that they print as. */
function sum(string|Reference $ref, bool $exact = false): AggregatingFunction&WindowFunction
{
    return new Sum(ColumnReference::of($ref), $exact);
}

/** The mean of the values that are not null, as a float. With `$scale` it is rounded, and that of decimals is a decimal. */
function average(
    string|Reference $ref,
    ?int $scale = null,
    Rounding|int $rounding = Rounding::HALF_UP,
    bool $exact = false,
): AggregatingFunction&WindowFunction {
    return new Average(ColumnReference::of($ref), $scale, RoundMode::of('average()', $rounding), $exact);
}

/** The smallest value that is not null, of any type that has an order. */
function min(string|Reference $ref): AggregatingFunction&WindowFunction
{
    return new Min(ColumnReference::of($ref));
}

/** The largest value that is not null, of any type that has an order. */
function max(string|Reference $ref): AggregatingFunction&WindowFunction
{
    return new Max(ColumnReference::of($ref));
}

/** The value in a group's first row, even if it is null. */
function first(string|Reference $ref): AggregatingFunction
{
    return new First(ColumnReference::of($ref));
}

/** The value in a group's last row, even if it is null. */
function last(string|Reference $ref): AggregatingFunction
{
    return new Last(ColumnReference::of($ref));
}

/** A list of a group's values, nulls included, in input order. */
function collect(string|Reference $ref): AggregatingFunction
{
    return new Collect(ColumnReference::of($ref));
}

/** A list of a group's distinct values, a null included, in order of first appearance. */
function collect_unique(string|Reference $ref): AggregatingFunction
{
    return new CollectUnique(ColumnReference::of($ref));
}

/** Joins a group's texts, skipping nulls. `$sort` orders them by bytes first. */
function string_agg(string|Reference $ref, string $separator = ', ', ?SortOrder $sort = null): AggregatingFunction
{
    return new StringAggregate(ColumnReference::of($ref), $separator, $sort);
}

/** Counts the distinct values that are not null. */
function count_distinct(string|Reference $ref): AggregatingFunction
{
    return new CountDistinct(ColumnReference::of($ref));
}

/** The middle value, or the mean of the two middle ones: a float or, of decimals, a decimal with one more place. */
function median(string|Reference $ref): AggregatingFunction
{
    return new Median(ColumnReference::of($ref));
}

/** The sample standard deviation, which is null for fewer than two values. */
function stddev(string|Reference $ref): AggregatingFunction
{
    return new StandardDeviation(ColumnReference::of($ref));
}

/** The values that `pivot()` turns into columns, in this order; null names the rows without one. Other rows fill no cell. */
function pivot_values(int|string|null ...$values): PivotValues
{
    return PivotValues::declared(...$values);
}

/** Has `pivot()` read the frame at once, to turn every value into a column, in sorted order and with null last. */
function discover_pivot_values(int $maxValues = 10_000): PivotValues
{
    return PivotValues::discovered($maxValues);
}
