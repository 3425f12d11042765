<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Join;

use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\ScalarFunction;

/** @internal */
final class AnyOf implements Condition
{
    /** @param non-empty-list<Condition> $conditions */
    public function __construct(
        private readonly array $conditions,
    ) {}

    public function conjuncts(): array
    {
        return count($this->conditions) === 1 ? $this->conditions[0]->conjuncts() : [$this];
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
        return new Any(...array_map(static fn(Condition $condition): ScalarFunction => $condition->toFunction(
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
        return implode(' OR ', array_map(
            static fn(Condition $condition): string => $condition->toString(),
            $this->conditions,
        ));
    }
}
