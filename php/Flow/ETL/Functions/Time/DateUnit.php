<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Time;

use Closure;
use DateTimeZone;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Types\Value\Temporal;

/**
 * A unit that dates are shifted and measured in. It is so many months, days or microseconds. Moments are in microseconds.
 *
 * @internal
 */
enum DateUnit: string
{
    case year = 'year';
    case quarter = 'quarter';
    case month = 'month';
    case week = 'week';
    case day = 'day';
    case hour = 'hour';
    case minute = 'minute';
    case second = 'second';
    case millisecond = 'millisecond';
    case microsecond = 'microsecond';

    /** Further than from the first datetime to the last. */
    private const MOST_DAYS = 250_000_000;

    /** Takes the plural too. */
    public static function named(string $user, string $unit): self
    {
        return (
            self::tryFrom(
                str_ends_with($unit, 's') ? substr($unit, 0, -1) : $unit,
            ) ?? throw new InvalidArgumentException(
                "{$user}() has no unit \"{$unit}\". Choose one of: "
                . implode(', ', array_map(static fn(self $case): string => $case->value, self::cases()))
                . '.',
            )
        );
    }

    /** @return 'months'|'days'|'micros' */
    public function measure(): string
    {
        return match ($this) {
            self::year, self::quarter, self::month => 'months',
            self::week, self::day => 'days',
            default => 'micros',
        };
    }

    /** In its measure. */
    public function length(): int
    {
        return match ($this) {
            self::year => 12,
            self::quarter => 3,
            self::week => 7,
            self::hour => 3600 * Temporal::SECOND,
            self::minute => 60 * Temporal::SECOND,
            self::second => Temporal::SECOND,
            self::millisecond => 1000,
            self::month, self::day, self::microsecond => 1,
        };
    }

    public function isElapsed(): bool
    {
        return $this->measure() === 'micros';
    }

    /** @return Closure(int): ?int adds the amount to a moment, or gives null where no datetime is */
    public function adding(int $amount, DateTimeZone $zone): Closure
    {
        /** @var int|float $total */
        $total = $amount * $this->length();

        if ($this->isElapsed()) {
            return static fn(int $moment): ?int => self::within($moment + $total);
        }

        if (abs($total) > self::MOST_DAYS) {
            return static fn(): ?int => null;
        }

        $modifier = new Modifier(sprintf('%+d %s', $total, $this->measure()));

        return static function (int $moment) use ($modifier, $zone): ?int {
            $reached = $modifier->apply(Temporal::dateTime($moment, $zone));

            return abs($reached->getTimestamp()) > Temporal::MAX_SECONDS ? null : Temporal::micros($reached);
        };
    }

    /** How many starts of the unit the zone's clocks pass. A week is any seven days. Null if that is no integer. */
    public function count(int $start, int $end, DateTimeZone $zone): ?int
    {
        $distance = $this->floor($end, $zone) - $this->floor($start, $zone);

        return is_int($distance) ? intdiv($distance, $this->length()) : null;
    }

    /** In its measure: the start of the unit that holds the moment or, for a week, the day. */
    private function floor(int $moment, DateTimeZone $zone): int|float
    {
        [$clock, $length] = [Temporal::dateTime($moment, $zone), $this->length()];
        $surplus = static fn(int $count): int => (($count % $length) + $length) % $length;
        $months = static fn(): int => ((int) $clock->format('Y') * 12) + (int) $clock->format('n') - 1;

        return match ($this->measure()) {
            'months' => $months() - $surplus($months()),
            'days' => Temporal::days($clock),
            'micros' => $moment - $surplus($surplus($moment) + ($clock->getOffset() * Temporal::SECOND)),
        };
    }

    private static function within(int|float $moment): ?int
    {
        return is_int($moment) && abs(intdiv($moment, Temporal::SECOND)) <= Temporal::MAX_SECONDS ? $moment : null;
    }
}
