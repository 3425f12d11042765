<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\Between\Boundary;
use Flow\ETL\Functions\Comparison\Between;
use Flow\ETL\Functions\Comparison\Checks;
use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Comparison\ComparisonOperator;
use Flow\ETL\Functions\Comparison\InList;
use Flow\ETL\Functions\Comparison\IsIn;
use Flow\ETL\Functions\Comparison\Predicate;
use Flow\ETL\Functions\Comparison\PredicateKind;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Logic\Not;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Types\Type;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait ComparisonMethods
{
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

    public function isEven(): RowFunction
    {
        return Checks::isEven($this);
    }

    public function isOdd(): RowFunction
    {
        return Checks::isOdd($this);
    }

    public function isEmpty(): RowFunction
    {
        return Checks::isEmpty($this);
    }

    public function isNumeric(): RowFunction
    {
        return Checks::isNumeric($this);
    }

    public function isNotNumeric(): Not
    {
        return new Not(Checks::isNumeric($this));
    }

    public function isUtf8(): RowFunction
    {
        return Checks::isUtf8($this);
    }

    /** Whether the value is valid for any of the types. */
    public function isType(Type|string ...$types): RowFunction
    {
        return Checks::isType($this, $types);
    }
}
