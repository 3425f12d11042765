<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * The sample standard deviation by Welford's method, which stays accurate when the mean is far from zero.
 *
 * @internal
 */
final class Deviation implements Accumulator
{
    /** @var array<int, int> */
    private array $counts = [];

    /** @var array<int, float> */
    private array $means = [];

    /** @var array<int, float> the sum of squared distances from the mean */
    private array $squares = [];

    public function add(array $groups, array $values): void
    {
        /** @var int|float|numeric-string|null $value */
        foreach ($values as $row => $value) {
            if ($value === null) {
                continue;
            }

            $group = $groups[$row];
            $number = (float) $value;
            $count = ($this->counts[$group] ?? 0) + 1;
            $before = $this->means[$group] ?? 0.0;
            $mean = $before + (($number - $before) / $count);

            $this->counts[$group] = $count;
            $this->means[$group] = $mean;
            $this->squares[$group] = ($this->squares[$group] ?? 0.0) + (($number - $before) * ($number - $mean));
        }
    }

    /** @return array<int, ?float> */
    public function results(): array
    {
        $results = [];

        foreach ($this->counts as $group => $count) {
            $results[$group] = $count < 2 ? null : sqrt($this->squares[$group] / ($count - 1));
        }

        return $results;
    }
}
