<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\Choice\Coalesce;
use Flow\ETL\Functions\Choice\Exists;
use Flow\ETL\Functions\Choice\MatchCondition;
use Flow\ETL\Functions\Choice\Optional;
use Flow\ETL\Functions\Choice\When;
use Flow\ETL\Functions\Comparison\Checks;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;

/** A branch is evaluated only for its own rows. A null condition selects `$else`. */
function when(mixed $condition, mixed $then, mixed $else = null): When
{
    return When::of([match_condition($condition, $then)], $else);
}

/**
 * The result of the first `match_condition()` that holds.
 *
 * @param array<array-key, mixed> $cases
 */
function match_cases(array $cases, mixed $default = null): When
{
    return When::of($cases, $default);
}

function match_condition(mixed $condition, mixed $then): MatchCondition
{
    return new MatchCondition(Expressions::of($condition), Expressions::of($then));
}

function coalesce(mixed ...$values): Coalesce
{
    return new Coalesce(...$values);
}

/** Nulls are passed over. */
function greatest(mixed ...$values): RowFunction
{
    return Checks::extreme('greatest', $values);
}

/** Nulls are passed over. */
function least(mixed ...$values): RowFunction
{
    return Checks::extreme('least', $values);
}

/** Null for the rows that the function fails on. */
function optional(ScalarFunction $function): Optional
{
    return new Optional($function);
}

function exists(ScalarFunction $ref): Exists
{
    return new Exists($ref);
}
