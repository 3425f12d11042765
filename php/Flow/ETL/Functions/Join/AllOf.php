<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Join;

/** @internal */
final class AllOf implements Condition
{
    /** @param non-empty-list<Condition> $conditions */
    public function __construct(
        private readonly array $conditions,
    ) {}

    public function alternatives(): array
    {
        $alternatives = [[]];

        foreach ($this->conditions as $condition) {
            $longer = [];

            foreach ($alternatives as $before) {
                foreach ($condition->alternatives() as $next) {
                    $longer[] = [...$before, ...$next];
                }
            }

            $alternatives = $longer;
        }

        return $alternatives;
    }

    public function toString(): string
    {
        return implode(' AND ', array_map(static fn(Condition $condition): string => $condition instanceof AnyOf
            ? "({$condition->toString()})"
            : $condition->toString(), $this->conditions));
    }
}
