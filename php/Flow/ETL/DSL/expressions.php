<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\Between\Boundary;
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

function ref(string $column): ColumnReference
{
    return new ColumnReference($column);
}

/** The same as `ref()`. */
function col(string $column): ColumnReference
{
    return new ColumnReference($column);
}

function refs(string|Reference ...$columns): References
{
    return new References(...$columns);
}

function lit(mixed $value): Literal
{
    return new Literal($value);
}

function all(ScalarFunction ...$functions): All
{
    return new All(...$functions);
}

function any(ScalarFunction ...$values): Any
{
    return new Any(...$values);
}

function not(ScalarFunction $value): Not
{
    return new Not($value);
}

function between(
    mixed $value,
    mixed $lower_bound,
    mixed $upper_bound,
    Literal|Boundary $boundary = Boundary::LEFT_INCLUSIVE,
): Between {
    return new Between(
        Expressions::of($value),
        Expressions::of($lower_bound),
        Expressions::of($upper_bound),
        Literal::option($boundary, Boundary::class),
    );
}

function cast(mixed $value, Type|string $type): Cast
{
    return Cast::of($value, $type);
}

/**
 * Calls PHP code for each row, and casts what it returns.
 *
 * @param array<array-key, mixed> $parameters expressions or plain values; string keys are named arguments
 */
function call(ScalarFunction|callable $callable, Type $return_type, array $parameters = []): Call
{
    return Call::of($callable, $return_type, $parameters);
}
