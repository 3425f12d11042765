<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\Aggregate\Average;
use Flow\ETL\Functions\Aggregate\Collect;
use Flow\ETL\Functions\Aggregate\CollectUnique;
use Flow\ETL\Functions\Aggregate\Correlation;
use Flow\ETL\Functions\Aggregate\Count;
use Flow\ETL\Functions\Aggregate\CountDistinct;
use Flow\ETL\Functions\Aggregate\ExtremeBy;
use Flow\ETL\Functions\Aggregate\First;
use Flow\ETL\Functions\Aggregate\Last;
use Flow\ETL\Functions\Aggregate\Max;
use Flow\ETL\Functions\Aggregate\Min;
use Flow\ETL\Functions\Aggregate\Pair;
use Flow\ETL\Functions\Aggregate\Quantile;
use Flow\ETL\Functions\Aggregate\StandardDeviation;
use Flow\ETL\Functions\Aggregate\StringAggregate;
use Flow\ETL\Functions\Aggregate\Sum;
use Flow\ETL\Functions\AggregateExpression;
use Flow\ETL\Functions\Number\RoundMode;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\SortOrder;

/**
 * Counts the values that are not null or, without a column, the rows.
 *
 * @param string|ScalarFunction|null $function
 */
function count(mixed $function = null): AggregateExpression
{
    return AggregateExpression::of('count', $function, static fn(Reference $column): Count => new Count($column));
}

/**
 * Adds up a group, integers and decimals exactly; `$exact` adds floats as the decimals that they print as.
 *
 * @param string|ScalarFunction $ref
 * @param bool $exact
 */
function sum(mixed $ref, mixed $exact = false): AggregateExpression
{
    return AggregateExpression::of('sum', $ref, static fn(Reference $column): Sum => new Sum($column, $exact));
}

/**
 * The mean of the values that are not null, as a float. With `$scale` it is rounded, and that of decimals is a decimal.
 *
 * @param string|ScalarFunction $ref
 * @param ?int $scale
 */
function average(
    mixed $ref,
    mixed $scale = null,
    Rounding|int $rounding = Rounding::HALF_UP,
    bool $exact = false,
): AggregateExpression {
    return AggregateExpression::of(
        'average',
        $ref,
        static fn(Reference $column): Average => new Average(
            $column,
            $scale,
            RoundMode::of('average()', $rounding),
            $exact,
        ),
    );
}

/**
 * The smallest value that is not null, of any type that has an order.
 *
 * @param string|ScalarFunction $ref
 */
function min(mixed $ref): AggregateExpression
{
    return AggregateExpression::of(
        'min',
        \func_num_args() > 1 ? [] : $ref,
        static fn(Reference $column): Min => new Min($column),
    );
}

/**
 * The largest value that is not null, of any type that has an order.
 *
 * @param string|ScalarFunction $ref
 */
function max(mixed $ref): AggregateExpression
{
    return AggregateExpression::of(
        'max',
        \func_num_args() > 1 ? [] : $ref,
        static fn(Reference $column): Max => new Max($column),
    );
}

/**
 * The value, even if it is null, in the first row with the smallest `$by` that is not null.
 *
 * @param string|ScalarFunction $value
 * @param string|ScalarFunction $by
 */
function min_by(mixed $value, mixed $by): AggregateExpression
{
    return Pair::aggregate(
        'min_by',
        $value,
        $by,
        static fn(Reference $pair): ExtremeBy => new ExtremeBy($pair, largest: false),
    );
}

/**
 * The value, even if it is null, in the first row with the largest `$by` that is not null.
 *
 * @param string|ScalarFunction $value
 * @param string|ScalarFunction $by
 */
function max_by(mixed $value, mixed $by): AggregateExpression
{
    return Pair::aggregate(
        'max_by',
        $value,
        $by,
        static fn(Reference $pair): ExtremeBy => new ExtremeBy($pair, largest: true),
    );
}

/**
 * The value in a group's first row, even if it is null, or the first that is not.
 *
 * @param string|ScalarFunction $ref
 */
function first(mixed $ref, bool $ignoreNulls = false): AggregateExpression
{
    return AggregateExpression::of(
        'first',
        $ref,
        static fn(Reference $column): First => new First($column, $ignoreNulls),
    );
}

/**
 * The value in a group's last row, even if it is null, or the last that is not.
 *
 * @param string|ScalarFunction $ref
 */
function last(mixed $ref, bool $ignoreNulls = false): AggregateExpression
{
    return AggregateExpression::of('last', $ref, static fn(Reference $column): Last => new Last($column, $ignoreNulls));
}

/**
 * A list of a group's values, nulls included, in input order.
 *
 * @param string|ScalarFunction $ref
 */
function collect(mixed $ref): AggregateExpression
{
    return AggregateExpression::of('collect', $ref, static fn(Reference $column): Collect => new Collect($column));
}

/**
 * A list of a group's distinct values, a null included, in order of first appearance.
 *
 * @param string|ScalarFunction $ref
 */
function collect_unique(mixed $ref): AggregateExpression
{
    return AggregateExpression::of(
        'collect_unique',
        $ref,
        static fn(Reference $column): CollectUnique => new CollectUnique($column),
    );
}

/**
 * Joins a group's texts, skipping nulls. `$sort` orders them by bytes first.
 *
 * @param string|ScalarFunction $ref
 */
function string_agg(mixed $ref, string $separator = ', ', ?SortOrder $sort = null): AggregateExpression
{
    return AggregateExpression::of(
        'string_agg',
        $ref,
        static fn(Reference $column): StringAggregate => new StringAggregate($column, $separator, $sort),
    );
}

/**
 * Counts the distinct values that are not null.
 *
 * @param string|ScalarFunction $ref
 */
function count_distinct(mixed $ref): AggregateExpression
{
    return AggregateExpression::of(
        'count_distinct',
        $ref,
        static fn(Reference $column): CountDistinct => new CountDistinct($column),
    );
}

/**
 * The middle value, or the mean of the two middle ones: a float or, of decimals, a decimal with one more place.
 *
 * @param string|ScalarFunction $ref
 */
function median(mixed $ref): AggregateExpression
{
    return AggregateExpression::of(
        'median',
        $ref,
        static fn(Reference $column): Quantile => new Quantile($column, 0.5, 'median'),
    );
}

/**
 * The value at a fraction from 0 to 1 of the sorted values, interpolated: a float or, of decimals, an exact decimal.
 *
 * @param string|ScalarFunction $ref
 * @param float $fraction
 */
function quantile(mixed $ref, mixed $fraction): AggregateExpression
{
    return AggregateExpression::of(
        'quantile',
        $ref,
        static fn(Reference $column): Quantile => new Quantile($column, $fraction),
    );
}

/**
 * Pearson's correlation of the rows that have both numbers. It is null for fewer than two, or if one number is constant.
 *
 * @param string|ScalarFunction $a
 * @param string|ScalarFunction $b
 */
function corr(mixed $a, mixed $b): AggregateExpression
{
    return Pair::aggregate('corr', $a, $b, static fn(Reference $pair): Correlation => new Correlation($pair));
}

/**
 * The sample standard deviation, which is null for fewer than two values.
 *
 * @param string|ScalarFunction $ref
 */
function stddev(mixed $ref): AggregateExpression
{
    return AggregateExpression::of(
        'stddev',
        $ref,
        static fn(Reference $column): StandardDeviation => new StandardDeviation($column),
    );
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
