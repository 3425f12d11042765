<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * The lowest integer of each group, followed by the digits of the first row that has it.
 *
 * @internal
 */
final class LowestPlace implements Accumulator
{
    /** @var array<int, int> */
    private array $lowest = [];

    /** @var array<int, int> */
    private array $rows = [];

    private int $seen = 0;

    public function add(array $groups, array $values): void
    {
        /** @var ?int $value */
        foreach ($values as $row => $value) {
            $value ??= PHP_INT_MAX - 1;
            $group = $groups[$row];

            if ($value < ($this->lowest[$group] ?? PHP_INT_MAX)) {
                $this->lowest[$group] = $value;
                $this->rows[$group] = $this->seen + $row;
            }
        }

        $this->seen += \count($values);
    }

    /** @return array<int, string> */
    public function results(): array
    {
        $results = [];

        foreach ($this->lowest as $group => $value) {
            $results[$group] = sprintf('%d%018d', $value + 1, $this->rows[$group]);
        }

        return $results;
    }
}
