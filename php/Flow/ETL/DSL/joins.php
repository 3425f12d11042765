<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\Join\AllOf;
use Flow\ETL\Functions\Join\AnyOf;
use Flow\ETL\Functions\Join\Condition;
use Flow\ETL\Functions\Join\Equality;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Functions\Reference\Reference;

/**
 * @param array<array-key, string|Reference|Condition>|Condition $comparisons such as `['customer_id' => 'id']`; all must hold
 * @param string $join_prefix goes in front of the name of every right column
 */
function join_on(array|Condition $comparisons, string $join_prefix = ''): Expression
{
    return Expression::on($comparisons, $join_prefix);
}

/** Columns of different types are converted as `equals()` converts them. */
function equal(string|Reference $left, string|Reference $right): Equality
{
    return new Equality($left, $right);
}

/** Columns of different types never match. */
function identical(string|Reference $left, string|Reference $right): Equality
{
    return new Equality($left, $right, strict: true);
}

function compare_all(Condition $comparison, Condition ...$comparisons): Condition
{
    return new AllOf([$comparison, ...\array_values($comparisons)]);
}

function compare_any(Condition $comparison, Condition ...$comparisons): Condition
{
    return new AnyOf([$comparison, ...\array_values($comparisons)]);
}
