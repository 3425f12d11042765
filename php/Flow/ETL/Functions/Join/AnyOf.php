<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Join;

/** @internal */
final class AnyOf implements Condition
{
    /** @param non-empty-list<Condition> $conditions */
    public function __construct(
        private readonly array $conditions,
    ) {}

    public function alternatives(): array
    {
        return array_merge(...array_map(
            static fn(Condition $condition): array => $condition->alternatives(),
            $this->conditions,
        ));
    }

    public function toString(): string
    {
        return implode(' OR ', array_map(
            static fn(Condition $condition): string => $condition->toString(),
            $this->conditions,
        ));
    }
}
