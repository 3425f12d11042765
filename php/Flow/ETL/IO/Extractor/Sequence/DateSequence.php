<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor\Sequence;

use DateInterval;
use DatePeriod;
use DateTimeImmutable;
use DateTimeInterface;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Cardinality;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Value\Temporal;
use Generator;

/**
 * The moments of a DatePeriod, in the zone of its start.
 *
 * @internal
 */
final class DateSequence implements Sequence
{
    private readonly DatePeriod $period;

    /**
     * @param DateTimeInterface|int $end or the number of recurrences after the start
     * @param int $options those of DatePeriod
     */
    public function __construct(
        private readonly DateTimeInterface $start,
        DateInterval $interval,
        DateTimeInterface|int $end,
        int $options,
    ) {
        $first = DateTimeImmutable::createFromInterface($start);

        if (is_int($end) && $end < 1) {
            throw new InvalidArgumentException("A sequence of dates needs at least 1 recurrence, but got {$end}.");
        }

        if (!is_int($end) && ($interval->invert === 1 || $first->add($interval) <= $first)) {
            throw new InvalidArgumentException(
                'A sequence of dates would never reach its end. Give it an interval that moves forward.',
            );
        }

        $this->period = new DatePeriod($first, $interval, $end, $options);
    }

    public function type(): Type
    {
        return new DateTimeType(Temporal::zoneName($this->start));
    }

    public function size(): Cardinality
    {
        return Cardinality::exact(iterator_count($this->physicals()));
    }

    public function physicals(): Generator
    {
        foreach (clone $this->period as $moment) {
            yield Temporal::micros($moment);
        }
    }
}
