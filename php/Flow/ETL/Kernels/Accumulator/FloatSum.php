<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * Neumaier's compensated sum: what each addition rounds away is kept aside and added at the end.
 *
 * @internal
 */
final class FloatSum implements Accumulator
{
    /** @var array<int, float> */
    private array $totals = [];

    /** @var array<int, float> */
    private array $lost = [];

    public function add(array $groups, array $values): void
    {
        $totals = &$this->totals;
        $lost = &$this->lost;

        /** @var ?float $value */
        foreach ($values as $row => $value) {
            if ($value === null) {
                continue;
            }

            $group = $groups[$row];
            $before = $totals[$group] ?? 0.0;
            $after = $before + $value;
            $totals[$group] = $after;
            $lost[$group] =
                ($lost[$group] ?? 0.0)
                + (\abs($before) >= \abs($value) ? $before - $after + $value : $value - $after + $before);
        }
    }

    /** @return array<int, float> */
    public function results(): array
    {
        $results = [];

        foreach ($this->totals as $group => $total) {
            $results[$group] = is_finite($total) ? $total + $this->lost[$group] : $total;
        }

        return $results;
    }
}
