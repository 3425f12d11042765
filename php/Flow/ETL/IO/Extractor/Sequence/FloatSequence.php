<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor\Sequence;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Cardinality;
use Flow\Types\Type;
use Flow\Types\Type\Native\FloatType;
use Generator;

/**
 * From start to end inclusive, upwards or downwards.
 *
 * @internal
 */
final class FloatSequence implements Sequence
{
    /** 0.3 / 0.1 is a little under 3, yet the end is meant to be reached. */
    private const TOLERANCE = 1e-9;

    /** Beyond this, floats cannot count one by one. */
    private const MOST_STEPS = 2 ** 53;

    private readonly int $count;
    private readonly float $step;

    /** @param float $step not 0; its sign does not matter */
    public function __construct(
        private readonly float $start,
        float $end,
        float $step,
    ) {
        $this->step = $end >= $start ? abs($step) : -abs($step);
        $steps = ($end - $start) / $this->step;
        $this->count = is_finite($step) && $steps < self::MOST_STEPS
            ? (int) ($steps + self::TOLERANCE) + 1
            : throw new InvalidArgumentException(
                'from_sequence_number() needs finite numbers, and a step that reaches the end.',
            );
    }

    public function type(): Type
    {
        return new FloatType();
    }

    public function size(): Cardinality
    {
        return Cardinality::exact($this->count);
    }

    public function physicals(): Generator
    {
        for ($index = 0; $index < $this->count; $index++) {
            yield $this->start + ($index * $this->step);
        }
    }
}
