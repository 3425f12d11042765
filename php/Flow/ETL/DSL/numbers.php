<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\Number\Numbers;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;

/** A decimal stays a decimal. Any other number gives a float. */
function round(
    mixed $value,
    ScalarFunction|int $precision = 2,
    ScalarFunction|int $mode = PHP_ROUND_HALF_UP,
): RowFunction {
    return Numbers::round($value, $precision, $mode);
}

function abs(mixed $value): RowFunction
{
    return Numbers::abs($value);
}

function floor(mixed $value): RowFunction
{
    return Numbers::whole('floor', $value);
}

function ceil(mixed $value): RowFunction
{
    return Numbers::whole('ceil', $value);
}

function number_format(
    mixed $value,
    ScalarFunction|int $decimals = 2,
    ScalarFunction|string $decimal_separator = '.',
    ScalarFunction|string $thousands_separator = ',',
): RowFunction {
    return Numbers::format($value, $decimals, $decimal_separator, $thousands_separator);
}
