<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

use Flow\Types\Value\Decimals;

/**
 * Sums integers and decimals without a bound, so that only the final total can overflow.
 * Floats count as the decimals that they print as.
 *
 * @internal
 */
final class ExactSum implements Accumulator
{
    /** @var array<int, int> */
    private array $small = [];

    /** @var array<int, string> */
    private array $large = [];

    /** @var array<int, float> infinities and NaN, which have no digits */
    private array $unbounded = [];

    public function add(array $groups, array $values): void
    {
        $small = &$this->small;

        /** @var int|float|string|null $value */
        foreach ($values as $row => $value) {
            if ($value === null) {
                continue;
            }

            $group = $groups[$row];

            if (\is_int($value)) {
                /** @var int|float $total */
                $total = ($small[$group] ?? 0) + $value;

                if (\is_int($total)) {
                    $small[$group] = $total;
                    continue;
                }
            }

            if (\is_float($value) && !is_finite($value)) {
                $this->unbounded[$group] = ($this->unbounded[$group] ?? 0.0) + $value;
                continue;
            }

            $digits = \is_float($value) ? Decimals::fromFloat($value) : (string) $value;
            $this->large[$group] = Decimals::add($this->large[$group] ?? '0', $digits);
        }
    }

    /** @return array<int, int|float|string> */
    public function results(): array
    {
        $results = $this->small;

        foreach ($this->large as $group => $total) {
            $results[$group] = Decimals::add($total, (string) ($this->small[$group] ?? 0));
        }

        return $this->unbounded + $results;
    }
}
