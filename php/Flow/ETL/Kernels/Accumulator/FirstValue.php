<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * Each group's first value that is not null.
 *
 * @internal
 */
final class FirstValue implements Accumulator
{
    /** @var array<int, mixed> */
    private array $results = [];

    public function add(array $groups, array $values): void
    {
        foreach ($groups as $row => $group) {
            $this->results[$group] ??= $values[$row];
        }
    }

    public function results(): array
    {
        return $this->results;
    }
}
