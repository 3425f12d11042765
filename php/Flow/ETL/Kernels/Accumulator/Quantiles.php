<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

use Flow\ETL\Kernels\Interpolation;

/**
 * One quantile of each group's numbers.
 *
 * @internal
 */
final class Quantiles implements Growing
{
    /** @var array<int, non-empty-list<int|float|string>> */
    private array $numbers = [];

    public function __construct(
        public readonly Interpolation $interpolation,
    ) {}

    public function add(array $groups, array $values): void
    {
        /** @var int|float|string|null $value */
        foreach ($values as $row => $value) {
            if ($value !== null) {
                $this->numbers[$groups[$row]][] = $value;
            }
        }
    }

    /** @return array<int, float|string> */
    public function results(): array
    {
        $results = [];

        foreach ($this->numbers as $group => $numbers) {
            $order = $this->interpolation->order($numbers);
            $results[$group] = $this->interpolation->among(
                \count($numbers),
                static fn(int $place): int|float|string => $numbers[$order[$place]],
            );
        }

        return $results;
    }
}
