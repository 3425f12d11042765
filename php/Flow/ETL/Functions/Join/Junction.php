<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Join;

use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\ScalarFunction;

/**
 * Conditions of which all must hold, or any one.
 *
 * @internal
 */
final class Junction implements Condition
{
    /** @param non-empty-list<Condition> $conditions */
    public function __construct(
        private readonly array $conditions,
        private readonly bool $any = false,
    ) {}

    public function conjuncts(): array
    {
        return (
            $this->any && count($this->conditions) > 1
                ? [$this]
                : array_merge(...array_map(static fn(Condition $part): array => $part->conjuncts(), $this->conditions))
        );
    }

    public function equalities(): array
    {
        return array_merge(...array_map(static fn(Condition $part): array => $part->equalities(), $this->conditions));
    }

    public function toFunction(array $rightNames): ScalarFunction
    {
        $parts = array_map(static fn(Condition $part): ScalarFunction => $part->toFunction(
            $rightNames,
        ), $this->conditions);

        return $this->any ? new Any(...$parts) : new All(...$parts);
    }

    public function renamed(array $left, array $right): self
    {
        return new self(array_map(static fn(Condition $part): Condition => $part->renamed(
            $left,
            $right,
        ), $this->conditions), $this->any);
    }

    public function toString(): string
    {
        return implode($this->any ? ' OR ' : ' AND ', array_map(fn(Condition $part): string => !$this->any
            && $part instanceof self
            && $part->any
                ? "({$part->toString()})"
                : $part->toString(), $this->conditions));
    }
}
