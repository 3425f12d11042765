<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\Between\Boundary;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Comparison\Between;
use Flow\ETL\Functions\Comparison\Checks;
use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Comparison\ComparisonOperator;
use Flow\ETL\Functions\Comparison\IsIn;
use Flow\ETL\Functions\Comparison\Predicate;
use Flow\ETL\Functions\Comparison\PredicateKind;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Logic\Not;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Types\Type;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait ComparisonMethods
{
    /** Whether both are equal once converted to one type; null if either is null. */
    public function equals(mixed $ref): BuiltinFunction
    {
        return new Comparison(ComparisonOperator::equals, $this, Expressions::of($ref));
    }

    /** Whether both differ once converted to one type; null if either is null. */
    public function notEquals(mixed $value): BuiltinFunction
    {
        return new Comparison(ComparisonOperator::notEquals, $this, Expressions::of($value));
    }

    /** Like `equals()`, but nothing is converted and null is the same as null. */
    public function same(mixed $value): BuiltinFunction
    {
        return new Comparison(ComparisonOperator::same, $this, Expressions::of($value));
    }

    /** The opposite of `same()`, and never null. */
    public function notSame(mixed $value): BuiltinFunction
    {
        return new Comparison(ComparisonOperator::notSame, $this, Expressions::of($value));
    }

    /** `>`, once both are converted to one type; texts compare by bytes. */
    public function greaterThan(mixed $ref): BuiltinFunction
    {
        return new Comparison(ComparisonOperator::greaterThan, $this, Expressions::of($ref));
    }

    /** `>=`, once both are converted to one type; texts compare by bytes. */
    public function greaterThanEqual(mixed $ref): BuiltinFunction
    {
        return new Comparison(ComparisonOperator::greaterThanEqual, $this, Expressions::of($ref));
    }

    /** `<`, once both are converted to one type; texts compare by bytes. */
    public function lessThan(mixed $ref): BuiltinFunction
    {
        return new Comparison(ComparisonOperator::lessThan, $this, Expressions::of($ref));
    }

    /** `<=`, once both are converted to one type; texts compare by bytes. */
    public function lessThanEqual(mixed $ref): BuiltinFunction
    {
        return new Comparison(ComparisonOperator::lessThanEqual, $this, Expressions::of($ref));
    }

    /** Whether the value lies between the bounds, by default with the lower one and without the upper. */
    public function between(
        mixed $lowerBoundRef,
        mixed $upperBoundRef,
        Literal|Boundary $boundary = Boundary::LEFT_INCLUSIVE,
    ): BuiltinFunction {
        return new Between(
            $this,
            Expressions::of($lowerBoundRef),
            Expressions::of($upperBoundRef),
            Literal::option($boundary, Boundary::class),
        );
    }

    /**
     * Whether the value equals an item of the list; null if none does and the list holds a null.
     *
     * @param ScalarFunction|array<array-key, mixed> $haystack
     */
    public function isIn(ScalarFunction|array $haystack): BuiltinFunction
    {
        return IsIn::of($this, $haystack);
    }

    /** Whether the value is null; the answer never is. */
    public function isNull(): BuiltinFunction
    {
        return new Predicate(PredicateKind::isNull, $this);
    }

    /** Whether there is a value; the answer is never null. */
    public function isNotNull(): BuiltinFunction
    {
        return new Predicate(PredicateKind::isNotNull, $this);
    }

    /** Whether the value is the boolean true, so false for null. */
    public function isTrue(): BuiltinFunction
    {
        return new Predicate(PredicateKind::isTrue, $this);
    }

    /** Whether the value is the boolean false, so false for null. */
    public function isFalse(): BuiltinFunction
    {
        return new Predicate(PredicateKind::isFalse, $this);
    }

    /** Whether an integer divides by 2. */
    public function isEven(): BuiltinFunction
    {
        return Checks::isEven($this);
    }

    /** Whether an integer does not divide by 2. */
    public function isOdd(): BuiltinFunction
    {
        return Checks::isOdd($this);
    }

    /** Whether a text has no bytes, or a container no items. */
    public function isEmpty(): BuiltinFunction
    {
        return Checks::isEmpty($this);
    }

    /** Whether the value is a number or numeric text, as for PHP's `is_numeric()`; false for null. */
    public function isNumeric(): BuiltinFunction
    {
        return Checks::isNumeric($this);
    }

    /** The opposite of `isNumeric()`, so true for null. */
    public function isNotNumeric(): BuiltinFunction
    {
        return new Not(Checks::isNumeric($this));
    }

    /** Whether a text is valid UTF-8. */
    public function isUtf8(): BuiltinFunction
    {
        return Checks::isUtf8($this);
    }

    /** Whether the value is valid for any of the types. */
    public function isType(Type|string ...$types): BuiltinFunction
    {
        return Checks::isType($this, $types);
    }
}
