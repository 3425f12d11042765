<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * The value in the first or the last row of each group, null or not.
 *
 * @internal
 */
final class Edge implements Accumulator
{
    /** @var array<int, mixed> */
    private array $results = [];

    public function __construct(
        private readonly bool $last,
    ) {}

    public function add(array $groups, array $values): void
    {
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
