<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Number\Arithmetic;
use Flow\ETL\Functions\Number\ArithmeticOperator;
use Flow\ETL\Functions\Number\Numbers;
use Flow\ETL\Functions\Number\RoundedDivision;
use Flow\ETL\Functions\Number\RoundMode;
use Flow\ETL\Functions\ScalarFunction;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait NumberMethods
{
    /**
     * Adds, and fails if an integer or a decimal overflows; `$exact` takes floats as the decimals that they print as.
     */
    public function plus(mixed $ref, bool $exact = false): BuiltinFunction
    {
        return new Arithmetic(ArithmeticOperator::plus, $this, Expressions::of($ref), $exact);
    }

    /** Subtracts, with the rules of `plus()`. */
    public function minus(mixed $ref, bool $exact = false): BuiltinFunction
    {
        return new Arithmetic(ArithmeticOperator::minus, $this, Expressions::of($ref), $exact);
    }

    /** Multiplies, with the rules of `plus()`; the scales of decimals add up. */
    public function multiply(mixed $value, bool $exact = false): BuiltinFunction
    {
        return new Arithmetic(ArithmeticOperator::multiply, $this, Expressions::of($value), $exact);
    }

    /**
     * Without a scale, the float quotient. With a constant one, decimals give a decimal, by default rounded half up;
     * other numbers give a float, and need a rounding unless the quotient is exact.
     */
    public function divide(
        mixed $value,
        ScalarFunction|int|null $scale = null,
        Literal|Rounding|int|null $rounding = null,
    ): BuiltinFunction {
        if ($scale === null) {
            return $rounding === null
                ? new Arithmetic(ArithmeticOperator::divide, $this, Expressions::of($value))
                : throw new InvalidArgumentException(
                    'divide() got a rounding but no scale to round to. Pass a scale too.',
                );
        }

        $mode = $rounding === null ? null : RoundMode::of('divide()', $rounding);

        return new RoundedDivision($this, Expressions::of($value), Expressions::of($scale), $mode);
    }

    /** The remainder of integers, which is never negative; the modulus must be positive. */
    public function mod(mixed $value): BuiltinFunction
    {
        return new Arithmetic(ArithmeticOperator::mod, $this, Expressions::of($value));
    }

    /** Raises to an integer exponent, which must not be negative for an integer base. */
    public function power(mixed $value, bool $exact = false): BuiltinFunction
    {
        return new Arithmetic(ArithmeticOperator::power, $this, Expressions::of($value), $exact);
    }

    /** Rounds to `$precision` decimals; a decimal stays a decimal, and any other number gives a float. */
    public function round(
        ScalarFunction|int $precision = 2,
        ScalarFunction|Rounding|int $mode = PHP_ROUND_HALF_UP,
    ): BuiltinFunction {
        return Numbers::round($this, $precision, $mode);
    }

    /** The number without its sign, in the same type. */
    public function abs(): BuiltinFunction
    {
        return Numbers::abs($this);
    }

    /** The next whole number downwards, in the same kind of number. */
    public function floor(): BuiltinFunction
    {
        return Numbers::whole('floor', $this);
    }

    /** The next whole number upwards, in the same kind of number. */
    public function ceil(): BuiltinFunction
    {
        return Numbers::whole('ceil', $this);
    }

    /** A number as text, rounded and with separators. */
    public function numberFormat(
        ScalarFunction|int $decimals = 2,
        ScalarFunction|string $decimalSeparator = '.',
        ScalarFunction|string $thousandsSeparator = ',',
    ): BuiltinFunction {
        return Numbers::format($this, $decimals, $decimalSeparator, $thousandsSeparator);
    }
}
