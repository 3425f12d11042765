<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use DateTimeZone;
use Flow\Types\Value\Temporal;

/**
 * Reads ISO 8601 dates and datetimes.
 *
 * @internal
 */
final class IsoTime
{
    public const MICROS_PER_DAY = 86_400_000_000;

    /** Patterns that match only valid text. 29 February depends on the year, so it is left to the parser. */
    public const USUAL_DAY = '\d{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)';
    public const USUAL_CLOCK = '[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?';
    public const USUAL_OFFSET = '(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)';

    /**
     * The instant of a text, given what it is when read as UTC. A text with an offset stays as it is.
     *
     * @return ($micros is null ? null : int)
     */
    public static function inZone(DateTimeZone $zone, string $text, ?int $micros): ?int
    {
        return $micros === null || $zone->getName() === 'UTC' || self::hasOffset($text)
            ? $micros
            : Temporal::micros(Temporal::sameClockIn($zone, Temporal::dateTime($micros, Temporal::utc())));
    }

    /** For a text that is a date or a datetime. */
    public static function hasOffset(string $text): bool
    {
        return \strpbrk(\substr($text, 14), 'Z+-') !== false;
    }

    /** Days since the epoch for `YYYY-MM-DD`. */
    public static function date(string $text): ?int
    {
        $parts = [];

        if (preg_match('/^(\d{4})-(\d\d)-(\d\d)$/D', $text, $parts) !== 1) {
            return null;
        }

        return self::civilDays((int) $parts[1], (int) $parts[2], (int) $parts[3]);
    }

    /** Microseconds since the epoch; a date alone is its midnight. Null too for digits finer than a microsecond. */
    public static function dateTime(string $text): ?int
    {
        $days = self::date(substr($text, 0, 10));
        $time = $days === null ? null : self::time(substr($text, 10));

        return $days === null || $time === null ? null : ($days * self::MICROS_PER_DAY) + $time;
    }

    /** As dateTime(), but takes the years that need a sign or a fifth digit, and drops digits finer than a microsecond. */
    public static function looseDateTime(string $text): ?int
    {
        $parts = [];

        if (preg_match('/^([+-]?\d{4,5})-(\d\d)-(\d\d)(.{0,40})$/D', $text, $parts) !== 1) {
            return null;
        }

        $days = self::civilDays((int) $parts[1], (int) $parts[2], (int) $parts[3]);
        $time = self::time((string) preg_replace('/\.\d{6}\K\d+/', '', $parts[4]));

        return $days === null || $time === null ? null : ($days * self::MICROS_PER_DAY) + $time;
    }

    private static function time(string $text): ?int
    {
        if ($text === '') {
            return 0;
        }

        $minute = self::minute(substr($text, 0, 6));
        $tail = self::tail(substr($text, 6));

        return $minute === null || $tail === null ? null : $minute + $tail;
    }

    /** Microseconds for `THH:MM`. */
    public static function minute(string $text): ?int
    {
        $parts = [];

        if (preg_match('/^[T ]([01]\d|2[0-3]):([0-5]\d)$/D', $text, $parts) !== 1) {
            return null;
        }

        return (((int) $parts[1] * 60) + (int) $parts[2]) * 60_000_000;
    }

    /** Microseconds for what follows the minute: seconds, fraction and offset, all optional. */
    public static function tail(string $text): ?int
    {
        $pattern = '/^(?::([0-5]\d)(?:\.(\d{1,6})0{0,3})?)?(?:Z|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)?$/D';
        $parts = [];

        if (preg_match($pattern, $text, $parts) !== 1) {
            return null;
        }

        $offset = ((int) ($parts[4] ?? 0) * 3600) + ((int) ($parts[5] ?? 0) * 60);
        $seconds = (int) ($parts[1] ?? 0) + (($parts[3] ?? '') === '-' ? $offset : -$offset);

        return ($seconds * 1_000_000) + (int) str_pad($parts[2] ?? '', 6, '0');
    }

    private static function civilDays(int $year, int $month, int $day): ?int
    {
        // The calendar repeats every 400 years. Moving whole cycles ahead keeps every year positive.
        $cycles = 300;
        $year += $cycles * 400;

        if (!checkdate($month, $day, 400 + ($year % 400))) {
            return null;
        }

        // Years that start in March end with the leap day.
        $year -= $month <= 2 ? 1 : 0;
        $dayOfYear = intdiv((153 * (($month + 9) % 12)) + 2, 5) + $day - 1;
        $leapDays = intdiv($year, 4) - intdiv($year, 100) + intdiv($year, 400);

        return ($year * 365) + $leapDays + $dayOfYear - ($cycles * 146_097) - 719_468;
    }
}
