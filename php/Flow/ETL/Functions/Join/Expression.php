<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Join;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Reference\Reference;

/** What `join_on()` returns: the condition of a join, and the prefix of its right columns. */
final class Expression
{
    /**
     * @internal
     * @param ?Condition $condition null pairs every row with every other
     */
    public function __construct(
        /** @internal */
        public readonly ?Condition $condition,
        private readonly string $joinPrefix = '',
    ) {}

    /** @param array<array-key, string|Reference|Condition>|Condition $comparison right columns by left column, or conditions; all must hold */
    public static function on(array|Condition $comparison, string $joinPrefix = ''): self
    {
        if ($comparison instanceof Condition) {
            return new self($comparison, $joinPrefix);
        }

        $conditions = array_map(self::condition(...), array_keys($comparison), $comparison);

        return $conditions === []
            ? throw new InvalidArgumentException(
                'join_on() needs at least one pair of columns. For every pair of rows, use crossJoin().',
            )
            : new self(count($conditions) === 1 ? $conditions[0] : new AllOf(array_values($conditions)), $joinPrefix);
    }

    public function prefix(): string
    {
        return $this->joinPrefix;
    }

    /**
     * @internal
     * @return non-empty-list<list<Equality>>
     */
    public function alternatives(): array
    {
        return $this->condition?->alternatives() ?? [[]];
    }

    /**
     * @internal
     * @return list<Equality> those of each alternative in turn
     */
    public function equalities(): array
    {
        return array_values(array_merge(...$this->alternatives()));
    }

    /** @internal */
    private static function condition(int|string $left, mixed $right): Condition
    {
        return match (true) {
            $right instanceof Condition => $right,
            is_string($right), $right instanceof Reference => new Equality((string) $left, $right),
            default => throw new InvalidArgumentException(sprintf(
                "join_on() needs pairs such as ['left' => 'right'] or conditions such as equal(), but got %s.",
                get_debug_type($right),
            )),
        };
    }
}
