<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor\Sequence;

use Flow\ETL\Values\Cardinality;
use Flow\Types\Type;
use Flow\Types\Type\Native\IntegerType;
use Generator;

/**
 * From start to end inclusive, upwards or downwards.
 *
 * @internal
 */
final class IntegerSequence implements Sequence
{
    private readonly int $step;

    /** @param int $step not 0; its sign does not matter */
    public function __construct(
        private readonly int $start,
        private readonly int $end,
        int $step,
    ) {
        $this->step = $step > 0 === $end >= $start ? $step : -max($step, -PHP_INT_MAX);
    }

    public function type(): Type
    {
        return new IntegerType();
    }

    public function size(): Cardinality
    {
        // Half the range leaves room for the rounding of floats.
        return abs((float) $this->end - (float) $this->start) < (PHP_INT_MAX / 2)
            ? Cardinality::exact(intdiv($this->end - $this->start, $this->step) + 1)
            : Cardinality::unknown();
    }

    public function physicals(): Generator
    {
        // Testing before the step keeps the value from overflowing.
        $last = $this->step > 0 ? PHP_INT_MAX - $this->step : PHP_INT_MIN - $this->step;

        for (
            $value = $this->start;
            $this->step > 0 ? $value <= $this->end : $value >= $this->end;
            $value += $this->step
        ) {
            yield $value;

            if ($this->step > 0 ? $value > $last : $value < $last) {
                return;
            }
        }
    }
}
