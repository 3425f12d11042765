<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor\Sequence;

use DateInterval;
use DatePeriod;
use DateTimeImmutable;
use DateTimeInterface;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Time\Modifier;
use Flow\ETL\Values\Cardinality;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Value\Temporal;
use Generator;

/**
 * The moments of a DatePeriod, in the zone of its start. They are counted from the start, since PHP's step from the
 * moment before skips February after 31 January, and the hour that the clocks repeat.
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
        private readonly DateInterval $interval,
        private readonly DateTimeInterface|int $end,
        private readonly int $options,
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

    /** Whether every moment is a midnight in UTC. The steps are alike, so the first two tell. */
    public function isOfDays(): bool
    {
        $moments = $this->physicals();
        $first = $moments->current() ?? Temporal::micros($this->start);
        $moments->next();
        $day = Temporal::SECONDS_PER_DAY * Temporal::SECOND;

        return (
            in_array(Temporal::zoneName($this->start), ['UTC', '+00:00'], true)
            && ($first % $day) === 0
            && (($moments->current() ?? $first) % $day) === 0
        );
    }

    public function size(): Cardinality
    {
        return Cardinality::exact(iterator_count($this->physicals()));
    }

    /** @return Generator<int, int> */
    public function physicals(): Generator
    {
        $text = (string) (get_object_vars($this->interval)['date_string'] ?? 'now');

        if ($this->interval->invert === 1 || (new Modifier($text))->namesDay) {
            foreach (clone $this->period as $moment) {
                yield Temporal::micros($moment);
            }

            return;
        }

        $withEnd = (int) (($this->options & DatePeriod::INCLUDE_END_DATE) !== 0);
        $lastStep = is_int($this->end) ? $this->end + $withEnd : PHP_INT_MAX;
        $limit = is_int($this->end) ? PHP_INT_MAX : Temporal::micros($this->end) + $withEnd;
        $start = DateTimeImmutable::createFromInterface($this->start);
        $first = Temporal::micros($start);
        $by = $this->interval;
        [$months, $days] = [($by->y * 12) + $by->m, $by->d];
        $elapsed =
            ((($by->h * 3600) + ($by->i * 60) + $by->s) * Temporal::SECOND) + (int) round($by->f * Temporal::SECOND);

        for ($step = (int) (($this->options & DatePeriod::EXCLUDE_START_DATE) !== 0); $step <= $lastStep; $step++) {
            $day =
                $step === 0 || $months === 0 && $days === 0
                    ? $first
                    : Temporal::micros((new Modifier(sprintf(
                        '%+d months %+d days',
                        $step * $months,
                        $step * $days,
                    )))->apply($start));
            $micros = $day + ($step * $elapsed);

            if ($micros >= $limit) {
                return;
            }

            yield $micros;
        }
    }
}
