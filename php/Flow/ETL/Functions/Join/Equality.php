<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Join;

use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Comparison\ComparisonOperator;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;

/**
 * A left column equals a right column.
 *
 * @internal
 */
final class Equality implements Condition
{
    public readonly string $left;

    public readonly string $right;

    /**
     * @param bool $strict whether values of different types differ, where `equals()` would convert one
     * @param bool $isNullSafe whether null equals null; otherwise it equals nothing
     */
    public function __construct(
        string|Reference $left,
        string|Reference $right,
        public readonly bool $strict = false,
        public readonly bool $isNullSafe = false,
    ) {
        $this->left = ColumnReference::of($left)->to();
        $this->right = ColumnReference::of($right)->to();
    }

    public function conjuncts(): array
    {
        return [$this];
    }

    public function equalities(): array
    {
        return [$this];
    }

    public function toFunction(array $rightNames): ScalarFunction
    {
        return new Comparison(
            $this->isNullSafe ? ComparisonOperator::same : ComparisonOperator::equals,
            new ColumnReference($this->left),
            new ColumnReference($rightNames[$this->right]),
        );
    }

    public function renamed(array $left, array $right): self
    {
        return new self(
            $left[$this->left] ?? $this->left,
            $right[$this->right] ?? $this->right,
            $this->strict,
            $this->isNullSafe,
        );
    }

    public function toString(): string
    {
        $operator = $this->strict ? '===' : '=';

        return "{$this->left} " . ($this->isNullSafe ? 'IS NOT DISTINCT FROM' : $operator) . " {$this->right}";
    }
}
