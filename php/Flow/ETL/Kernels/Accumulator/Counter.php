<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/** @internal */
final class Counter implements NeverNull
{
    /** @var array<int, int> */
    private array $counts = [];

    public function add(array $groups, array $values): void
    {
        $counts = &$this->counts;

        foreach ($groups as $row => $group) {
            if ($values[$row] !== null) {
                $counts[$group] = ($counts[$group] ?? 0) + 1;
            }
        }
    }

    /** @return array<int, int> */
    public function results(): array
    {
        return $this->counts;
    }

    public function blank(): int
    {
        return 0;
    }
}
