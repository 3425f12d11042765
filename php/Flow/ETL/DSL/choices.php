<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Choice\Coalesce;
use Flow\ETL\Functions\Choice\Exists;
use Flow\ETL\Functions\Choice\MatchCondition;
use Flow\ETL\Functions\Choice\Optional;
use Flow\ETL\Functions\Choice\When;
use Flow\ETL\Functions\Comparison\Checks;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;

/** `$then` where the condition is true and otherwise `$else`, each evaluated only for its own rows. */
function when(mixed $condition, mixed $then, mixed $else = null): BuiltinFunction
{
    return When::of([match_condition($condition, $then)], $else);
}

/**
 * The result of the first `match_condition()` that holds.
 *
 * @param array<array-key, mixed> $cases
 */
function match_cases(array $cases, mixed $default = null): BuiltinFunction
{
    return When::of($cases, $default);
}

/** One case of `match_cases()`. */
function match_condition(mixed $condition, mixed $then): MatchCondition
{
    return new MatchCondition(Expressions::of($condition), Expressions::of($then));
}

/** The first value that is not null; later ones are evaluated only where they are needed. */
function coalesce(mixed ...$values): BuiltinFunction
{
    return new Coalesce(...$values);
}

/** The largest of the values in a row, passing over nulls. */
function greatest(mixed ...$values): BuiltinFunction
{
    return Checks::extreme('greatest', $values);
}

/** The smallest of the values in a row, passing over nulls. */
function least(mixed ...$values): BuiltinFunction
{
    return Checks::extreme('least', $values);
}

/**
 * Null for the rows that the function fails on.
 *
 * @param ScalarFunction $function
 */
function optional(mixed $function): BuiltinFunction
{
    return new Optional($function);
}

/**
 * Whether a column or an `array_get()` path is there, or any other expression can be computed.
 *
 * @param ScalarFunction $ref
 */
function exists(mixed $ref): BuiltinFunction
{
    return new Exists($ref);
}
