<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Time;

use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\Types\Value\Preview;
use Flow\Types\Value\Temporal;

/**
 * A modifier of `DateTimeImmutable::modify()`, with SQL's arithmetic: hours, minutes and seconds are elapsed time, and
 * months never run over into the one after.
 *
 * @internal
 */
final class Modifier
{
    private readonly int $months;
    private readonly int $seconds;

    /** Whether it picks a day in another way than by counting. */
    public readonly bool $namesDay;
    private readonly bool $isOnlyElapsed;

    public function __construct(
        public readonly string $text,
    ) {
        /** @var array{error_count: int, warning_count: int, is_localtime: bool, month: int|false, hour: int|false, relative?: array<string, int>} $parts */
        $parts = date_parse($text);

        // PHP takes the rest of a misspelled modifier, such as "+1" in "+1.5 hours", for a zone and ignores it.
        if ($parts['error_count'] > 0 || $parts['warning_count'] > 0 || $parts['is_localtime']) {
            throw new EvaluationException(Preview::of($text) . ' is not a modifier such as "+1 day".');
        }

        $by = ($parts['relative'] ?? []) + array_fill_keys(['year', 'month', 'day', 'hour', 'minute', 'second'], 0);
        $this->months = (int) (($by['year'] * 12) + $by['month']);
        $this->seconds = (int) (($by['hour'] * 3600) + ($by['minute'] * 60) + $by['second']);
        $this->namesDay = $parts['month'] !== false || count($by) > 6;
        $this->isOnlyElapsed = !$this->namesDay && $this->months === 0 && $by['day'] === 0 && $parts['hour'] === false;
    }

    public function apply(DateTimeImmutable $moment): DateTimeImmutable
    {
        if ($this->isOnlyElapsed) {
            return $moment->setTimezone(Temporal::utc())->modify($this->text);
        }

        // In UTC no change of the clocks interferes.
        $clock = $this->withinMonth(Temporal::sameClockIn(Temporal::utc(), $moment))->modify($this->text);

        return Temporal::sameClockIn($moment->getTimezone(), $clock->modify(sprintf('%+d seconds', -$this->seconds)))
            ->setTimezone(Temporal::utc())
            ->modify(sprintf('%+d seconds', $this->seconds));
    }

    /** Goes back to a day that the month to be reached has too. */
    private function withinMonth(DateTimeImmutable $clock): DateTimeImmutable
    {
        if ($this->months === 0 || $this->namesDay) {
            return $clock;
        }

        [$year, $month, $day] = array_map(intval(...), explode(' ', $clock->format('Y n j')));
        $length = (int) $clock->setDate($year, $month + $this->months, 1)->format('t');

        return $clock->setDate($year, $month, min($day, $length));
    }
}
