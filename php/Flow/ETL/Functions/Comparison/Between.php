<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Comparison;

use Flow\ETL\Functions\Between\Boundary;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Infix;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Once;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Shorthand;

/** @internal */
final class Between extends Shorthand implements Infix
{
    public function __construct(
        private readonly ScalarFunction $value,
        private readonly ScalarFunction $lower,
        private readonly ScalarFunction $upper,
        private readonly Boundary $boundary,
    ) {
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        $value = Once::of($this->value);
        [$above, $below] = match ($this->boundary) {
            Boundary::INCLUSIVE => [ComparisonOperator::greaterThanEqual, ComparisonOperator::lessThanEqual],
            Boundary::LEFT_INCLUSIVE => [ComparisonOperator::greaterThanEqual, ComparisonOperator::lessThan],
            Boundary::RIGHT_INCLUSIVE => [ComparisonOperator::greaterThan, ComparisonOperator::lessThanEqual],
            Boundary::EXCLUSIVE => [ComparisonOperator::greaterThan, ComparisonOperator::lessThan],
        };

        return new All(
            (new Comparison($above, $value, $this->lower))->settle(),
            (new Comparison($below, $value, $this->upper))->settle(),
        );
    }

    public function children(): array
    {
        return [$this->value, $this->lower, $this->upper];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $children[1], $children[2], $this->boundary);
    }

    public function toString(): string
    {
        return vsprintf('%s BETWEEN %s AND %s', array_map(Expressions::printOperand(...), $this->children()));
    }
}
