<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\Between\Boundary;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Call;
use Flow\ETL\Functions\Comparison\Between;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\Logic\Not;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Types\Type;

/**
 * The column of that name.
 *
 * @param string $column
 */
function ref(mixed $column): ColumnReference
{
    return ColumnReference::named($column);
}

/**
 * The same as `ref()`.
 *
 * @param string $column
 */
function col(mixed $column): ColumnReference
{
    return ColumnReference::named($column);
}

/** A set of columns, which `collectRefs()` can fill and `select(...$refs)` can take. */
function refs(string|Reference ...$columns): References
{
    return new References(...$columns);
}

/** The same value in every row. */
function lit(mixed $value): Literal
{
    return new Literal($value);
}

/**
 * True if every condition is, false if one is false, and otherwise null.
 *
 * @param ScalarFunction ...$functions
 */
function all(mixed ...$functions): BuiltinFunction
{
    return new All(...$functions);
}

/**
 * True if one condition is, false if all are false, and otherwise null.
 *
 * @param ScalarFunction ...$values
 */
function any(mixed ...$values): BuiltinFunction
{
    return new Any(...$values);
}

/**
 * The opposite of a condition; null stays null.
 *
 * @param ScalarFunction $value
 */
function not(mixed $value): BuiltinFunction
{
    return new Not($value);
}

/** Whether the value lies between the bounds, by default with the lower one and without the upper. */
function between(
    mixed $value,
    mixed $lower_bound,
    mixed $upper_bound,
    Literal|Boundary $boundary = Boundary::LEFT_INCLUSIVE,
): BuiltinFunction {
    return new Between(
        Expressions::of($value),
        Expressions::of($lower_bound),
        Expressions::of($upper_bound),
        Literal::option($boundary, Boundary::class),
    );
}

/** Converts to a type, or to one named such as `'int'`, and fails at a value that does not convert. */
function cast(mixed $value, Type|string $type): BuiltinFunction
{
    return Cast::of($value, $type);
}

/**
 * Calls PHP code for each row, and casts what it returns.
 *
 * @param array<array-key, mixed> $parameters expressions or plain values; string keys are named arguments
 */
function call(ScalarFunction|callable $callable, Type $return_type, array $parameters = []): BuiltinFunction
{
    return Call::of($callable, $return_type, $parameters);
}
