<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

use Flow\ETL\Kernels\Ordering;
use Flow\Types\Type;

/**
 * The smallest or the largest value of each group; the first of equal ones.
 *
 * @internal
 */
final class Extreme implements Accumulator
{
    /** @var array<int, int|float|string|bool> */
    private array $best = [];

    /** @var array<int, mixed> */
    private array $results = [];

    public function __construct(
        private readonly Type $type,
        private readonly bool $largest,
    ) {}

    public function add(array $groups, array $values): void
    {
        $this->addRanked($groups, $values, $values);
    }

    /**
     * @param list<int> $groups
     * @param list<mixed> $values
     * @param list<mixed> $ranks what is compared in place of each value
     */
    public function addRanked(array $groups, array $values, array $ranks): void
    {
        $best = &$this->best;
        $largest = $this->largest;

        foreach (Ordering::sortable($this->type, $ranks) as $row => $value) {
            if ($value === null) {
                continue;
            }

            $group = $groups[$row];
            $held = $best[$group] ?? null;

            if ($held !== null) {
                $low = $largest ? $held : $value;
                $high = $largest ? $value : $held;
                $better = \is_string($low)
                    ? \strcmp($low, (string) $high) < 0
                    : $low < $high || \is_float($high) && \is_nan($high) && !\is_nan((float) $low);

                if (!$better) {
                    continue;
                }
            }

            $best[$group] = $value;
            $this->results[$group] = $values[$row];
        }
    }

    public function results(): array
    {
        return $this->results;
    }
}
