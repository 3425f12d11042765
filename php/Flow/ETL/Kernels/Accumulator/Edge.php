<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * The value in the first or the last row of each group, or in the first or the last that has one.
 *
 * @internal
 */
final class Edge implements Accumulator
{
    /** @var array<int, mixed> */
    private array $results = [];

    public function __construct(
        public readonly bool $last,
        public readonly bool $ignoresNulls,
    ) {}

    public function add(array $groups, array $values): void
    {
        if ($this->ignoresNulls) {
            $values = array_filter($values, static fn(mixed $value): bool => $value !== null);
            $groups = array_intersect_key($groups, $values);
        }

        // Of repeated keys, array_combine() keeps the last.
        $edges = $this->last
            ? array_combine($groups, $values)
            : array_diff_key(array_combine(array_reverse($groups), array_reverse($values)), $this->results);

        foreach (array_keys($edges) as $group) {
            $this->results[$group] = $edges[$group];
        }
    }

    public function results(): array
    {
        return $this->results;
    }
}
