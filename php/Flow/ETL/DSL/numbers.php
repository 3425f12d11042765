<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Number\Numbers;
use Flow\ETL\Functions\ScalarFunction;

/** Rounds to `$precision` decimals; a decimal stays a decimal, and any other number gives a float. */
function round(
    mixed $value,
    ScalarFunction|int $precision = 2,
    ScalarFunction|Rounding|int $mode = PHP_ROUND_HALF_UP,
): BuiltinFunction {
    return Numbers::round($value, $precision, $mode);
}

/** The number without its sign, in the same type. */
function abs(mixed $value): BuiltinFunction
{
    return Numbers::abs($value);
}

/** The next whole number downwards, in the same kind of number. */
function floor(mixed $value): BuiltinFunction
{
    return Numbers::whole('floor', $value);
}

/** The next whole number upwards, in the same kind of number. */
function ceil(mixed $value): BuiltinFunction
{
    return Numbers::whole('ceil', $value);
}

/** A number as text, rounded and with separators. */
function number_format(
    mixed $value,
    ScalarFunction|int $decimals = 2,
    ScalarFunction|string $decimal_separator = '.',
    ScalarFunction|string $thousands_separator = ',',
): BuiltinFunction {
    return Numbers::format($value, $decimals, $decimal_separator, $thousands_separator);
}
