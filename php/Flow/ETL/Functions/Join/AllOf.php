<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Join;

use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\ScalarFunction;

/** @internal */
final class AllOf implements Condition
{
    /** @param non-empty-list<Condition> $conditions */
    public function __construct(
        private readonly array $conditions,
    ) {}

    public function conjuncts(): array
    {
        return array_merge(...array_map(
            static fn(Condition $condition): array => $condition->conjuncts(),
            $this->conditions,
        ));
    }

    public function equalities(): array
    {
        return array_merge(...array_map(
            static fn(Condition $condition): array => $condition->equalities(),
            $this->conditions,
        ));
    }

    public function toFunction(array $rightNames): ScalarFunction
    {
        return new All(...array_map(static fn(Condition $condition): ScalarFunction => $condition->toFunction(
            $rightNames,
        ), $this->conditions));
    }

    public function renamed(array $left, array $right): self
    {
        return new self(array_map(static fn(Condition $part): Condition => $part->renamed(
            $left,
            $right,
        ), $this->conditions));
    }

    public function toString(): string
    {
        return implode(' AND ', array_map(static fn(Condition $condition): string => $condition instanceof AnyOf
            ? "({$condition->toString()})"
            : $condition->toString(), $this->conditions));
    }
}
