<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * The median of each group's numbers, as floats. NaN is the largest.
 *
 * @internal
 */
final class Middle implements Growing
{
    /** @var array<int, non-empty-list<float>> */
    private array $numbers = [];

    public function add(array $groups, array $values): void
    {
        /** @var int|float|null $value */
        foreach ($values as $row => $value) {
            if ($value !== null) {
                // Adding zero turns -0.0 into 0.0, so that the result does not depend on how the two sort.
                $this->numbers[$groups[$row]][] = (float) $value + 0.0;
            }
        }
    }

    /** @return array<int, float> */
    public function results(): array
    {
        return array_map(self::median(...), $this->numbers);
    }

    /** @param non-empty-list<float> $numbers */
    private static function median(array $numbers): float
    {
        $sorted = array_filter($numbers, static fn(float $number): bool => !is_nan($number));
        sort($sorted);
        $low = $sorted[intdiv(count($numbers) - 1, 2)] ?? NAN;
        $high = $sorted[intdiv(count($numbers), 2)] ?? NAN;

        return is_finite($low + $high) ? ($low + $high) / 2 : ($low / 2) + ($high / 2);
    }
}
