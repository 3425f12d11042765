<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Flow\Types\Value\Temporal;

/**
 * Reads the dates, timestamps and intervals that databases print.
 *
 * @internal
 */
final class SqlTime
{
    private const MOMENT =
        '/^(\d{4,6})-(\d\d)-(\d\d)(?:[ T]([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(?:\.(\d{1,6}))?'
            . '(?:Z|([+-])(\d\d)(?::(\d\d)(?::(\d\d))?)?)?)?( BC)?$/D';

    private const INTERVAL = '/^(?=.)(?:([+-]?\d{1,8}) days? ?)?(?:([+-]?)(\d{1,9}):([0-5]\d):([0-5]\d)(?:\.(\d{1,6}))?)?$/D';

    /** Microseconds since the epoch. With no offset, the text is in UTC. */
    public static function moment(string $text): ?int
    {
        $parts = [];

        if (preg_match(self::MOMENT, $text, $parts) !== 1) {
            return null;
        }

        $days = self::days(isset($parts[12]) ? 1 - (int) $parts[1] : (int) $parts[1], (int) $parts[2], (int) $parts[3]);
        $offset = self::seconds($parts[9] ?? '', $parts[10] ?? '', $parts[11] ?? '');
        $seconds =
            self::seconds($parts[4] ?? '', $parts[5] ?? '', $parts[6] ?? '')
            + (($parts[8] ?? '') === '-' ? $offset : -$offset);
        $micros = $days === null ? null : Temporal::secondsToMicros(($days * Temporal::SECONDS_PER_DAY) + $seconds);

        return $micros === null ? null : $micros + self::fraction($parts[7] ?? '');
    }

    /** Microseconds. An interval with months or years has no fixed length, and gives null. */
    public static function duration(string $text): ?int
    {
        $parts = [];

        if (preg_match(self::INTERVAL, $text, $parts) !== 1) {
            return null;
        }

        $sign = ($parts[2] ?? '') === '-' ? -1 : 1;
        $seconds = self::seconds($parts[3] ?? '', $parts[4] ?? '', $parts[5] ?? '');
        $micros = Temporal::secondsToMicros(((int) ($parts[1] ?? '') * Temporal::SECONDS_PER_DAY) + ($sign * $seconds));

        return $micros === null ? null : $micros + ($sign * self::fraction($parts[6] ?? ''));
    }

    private static function days(int $year, int $month, int $day): ?int
    {
        // gmmktime() takes small years for abbreviations, but the calendar repeats every 400 years.
        $cycles = intdiv($year, 400) - 6;
        $year -= $cycles * 400;

        return checkdate($month, $day, $year)
            ? intdiv((int) gmmktime(0, 0, 0, $month, $day, $year), Temporal::SECONDS_PER_DAY) + ($cycles * 146_097)
            : null;
    }

    private static function seconds(string $hours, string $minutes, string $seconds): int
    {
        return ((int) $hours * 3600) + ((int) $minutes * 60) + (int) $seconds;
    }

    private static function fraction(string $digits): int
    {
        return (int) str_pad($digits, 6, '0');
    }
}
