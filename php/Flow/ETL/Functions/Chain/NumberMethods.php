<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Number\Arithmetic;
use Flow\ETL\Functions\Number\ArithmeticOperator;
use Flow\ETL\Functions\Number\Numbers;
use Flow\ETL\Functions\Number\RoundedDivision;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait NumberMethods
{
    public function plus(mixed $ref, bool $exact = false): Arithmetic
    {
        return new Arithmetic(ArithmeticOperator::plus, $this, Expressions::of($ref), $exact);
    }

    public function minus(mixed $ref, bool $exact = false): Arithmetic
    {
        return new Arithmetic(ArithmeticOperator::minus, $this, Expressions::of($ref), $exact);
    }

    public function multiply(mixed $value, bool $exact = false): Arithmetic
    {
        return new Arithmetic(ArithmeticOperator::multiply, $this, Expressions::of($value), $exact);
    }

    /** Without a scale, the float quotient. With one and no rounding, a quotient that has more decimals is an error. */
    public function divide(
        mixed $value,
        ScalarFunction|int|null $scale = null,
        Literal|Rounding|null $rounding = null,
    ): Arithmetic|RoundedDivision {
        if ($scale === null) {
            return $rounding === null
                ? new Arithmetic(ArithmeticOperator::divide, $this, Expressions::of($value))
                : throw new InvalidArgumentException(
                    'divide() got a rounding but no scale to round to. Pass a scale too.',
                );
        }

        $mode = Literal::option($rounding ?? Rounding::UNNECESSARY, Rounding::class);

        return new RoundedDivision($this, Expressions::of($value), Expressions::of($scale), $mode);
    }

    /** The result is never negative. */
    public function mod(mixed $value): Arithmetic
    {
        return new Arithmetic(ArithmeticOperator::mod, $this, Expressions::of($value));
    }

    public function power(mixed $value, bool $exact = false): Arithmetic
    {
        return new Arithmetic(ArithmeticOperator::power, $this, Expressions::of($value), $exact);
    }

    /** A decimal stays a decimal. Any other number gives a float. */
    public function round(ScalarFunction|int $precision = 2, ScalarFunction|int $mode = PHP_ROUND_HALF_UP): RowFunction
    {
        return Numbers::round($this, $precision, $mode);
    }

    public function abs(): RowFunction
    {
        return Numbers::abs($this);
    }

    public function floor(): RowFunction
    {
        return Numbers::whole('floor', $this);
    }

    public function ceil(): RowFunction
    {
        return Numbers::whole('ceil', $this);
    }

    public function numberFormat(
        ScalarFunction|int $decimals = 2,
        ScalarFunction|string $decimalSeparator = '.',
        ScalarFunction|string $thousandsSeparator = ',',
    ): RowFunction {
        return Numbers::format($this, $decimals, $decimalSeparator, $thousandsSeparator);
    }
}
