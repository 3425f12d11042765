<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Between\Boundary;
use Flow\ETL\Functions\Comparison\Between;
use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Comparison\ComparisonOperator;
use Flow\ETL\Functions\Comparison\InList;
use Flow\ETL\Functions\Comparison\IsIn;
use Flow\ETL\Functions\Comparison\Predicate;
use Flow\ETL\Functions\Comparison\PredicateKind;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\Logic\Not;
use Flow\ETL\Functions\Number\Arithmetic;
use Flow\ETL\Functions\Number\ArithmeticOperator;
use Flow\ETL\Functions\Number\RoundedDivision;
use Flow\ETL\Functions\String\StartsWith;
use Flow\Types\Type;

/**
 * The methods that build a larger expression from this one. A plain value stands for a literal.
 *
 * @require-implements ScalarFunction
 */
trait ScalarFunctionChain
{
    public function and(ScalarFunction $function): All
    {
        return new All($this, $function);
    }

    public function andNot(ScalarFunction $function): All
    {
        return new All($this, new Not($function));
    }

    public function or(ScalarFunction $function): Any
    {
        return new Any($this, $function);
    }

    public function orNot(ScalarFunction $function): Any
    {
        return new Any($this, new Not($function));
    }

    public function equals(mixed $ref): Comparison
    {
        return new Comparison(ComparisonOperator::equals, $this, Expressions::of($ref));
    }

    public function notEquals(mixed $value): Comparison
    {
        return new Comparison(ComparisonOperator::notEquals, $this, Expressions::of($value));
    }

    /** Like `equals()`, but nothing is converted and null is the same as null. */
    public function same(mixed $value): Comparison
    {
        return new Comparison(ComparisonOperator::same, $this, Expressions::of($value));
    }

    public function notSame(mixed $value): Comparison
    {
        return new Comparison(ComparisonOperator::notSame, $this, Expressions::of($value));
    }

    public function greaterThan(mixed $ref): Comparison
    {
        return new Comparison(ComparisonOperator::greaterThan, $this, Expressions::of($ref));
    }

    public function greaterThanEqual(mixed $ref): Comparison
    {
        return new Comparison(ComparisonOperator::greaterThanEqual, $this, Expressions::of($ref));
    }

    public function lessThan(mixed $ref): Comparison
    {
        return new Comparison(ComparisonOperator::lessThan, $this, Expressions::of($ref));
    }

    public function lessThanEqual(mixed $ref): Comparison
    {
        return new Comparison(ComparisonOperator::lessThanEqual, $this, Expressions::of($ref));
    }

    public function between(
        mixed $lowerBoundRef,
        mixed $upperBoundRef,
        Literal|Boundary $boundary = Boundary::LEFT_INCLUSIVE,
    ): Between {
        return new Between(
            $this,
            Expressions::of($lowerBoundRef),
            Expressions::of($upperBoundRef),
            Literal::option($boundary, Boundary::class),
        );
    }

    /** @param ScalarFunction|array<array-key, mixed> $haystack */
    public function isIn(ScalarFunction|array $haystack): IsIn|InList
    {
        return IsIn::of($this, $haystack);
    }

    public function isNull(): Predicate
    {
        return new Predicate(PredicateKind::isNull, $this);
    }

    public function isNotNull(): Predicate
    {
        return new Predicate(PredicateKind::isNotNull, $this);
    }

    public function isTrue(): Predicate
    {
        return new Predicate(PredicateKind::isTrue, $this);
    }

    public function isFalse(): Predicate
    {
        return new Predicate(PredicateKind::isFalse, $this);
    }

    public function startsWith(ScalarFunction|string|null $needle): StartsWith
    {
        return new StartsWith($this, Expressions::of($needle));
    }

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

    public function cast(Type|string $type): Cast
    {
        return Cast::of($this, $type);
    }

    /**
     * @param array<array-key, mixed> $arguments
     * @param int|string $refAlias the position or the name of the parameter that gets this value
     */
    public function call(
        ScalarFunction|callable $callable,
        Type $returnType,
        array $arguments = [],
        int|string $refAlias = 0,
    ): Call {
        $all = is_string($refAlias)
            ? [...$arguments, $refAlias => $this]
            : [...array_slice($arguments, 0, $refAlias), $this, ...array_slice($arguments, $refAlias)];

        return Call::of($callable, $returnType, $all);
    }
}
