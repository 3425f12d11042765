<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Time;

use DateTimeImmutable;
use DateTimeZone;
use Flow\Types\Value\Moments;

/**
 * Reads text with a format of `createFromFormat()`. What the format leaves out is zero or the first.
 *
 * @internal
 */
final class DateFormats
{
    private const ISO = '/^!?(?:c|Y-m-d(?:(?:\\\\T| )H:i:s(?:\.[uv])?(?:[PpO]|\\\\Z)?)?)\|?$/D';
    private const DIGITS = ['Y' => 4, 'y' => 2, 'm' => 2, 'd' => 2, 'H' => 2, 'i' => 2, 's' => 2, '!' => 0, '|' => 0];

    /** Such a format reads all of ISO 8601, whose writers add and drop fractions and offsets as they please. */
    public static function isIso(string $format): bool
    {
        return preg_match(self::ISO, $format) === 1;
    }

    /** Null if the text does not match, or names a moment such as 30 February. */
    public static function read(string $text, string $format, DateTimeZone $zone): ?DateTimeImmutable
    {
        return (
            (self::isIso($format) ? Moments::fromIso($text, $zone) : null) ?? self::exactly(
                $text,
                $format,
                $zone,
            ) ?? self::exactly(trim($text, " \t\r\n"), $format, $zone)
        );
    }

    /** The digits with the leading zeros that the number has lost, as 1022024 has for `dmY`. */
    public static function digits(int $number, string $format): string
    {
        $width = 0;

        foreach (str_split($format) as $letter) {
            if (!isset(self::DIGITS[$letter])) {
                return (string) $number;
            }

            $width += self::DIGITS[$letter];
        }

        // A year never starts with a zero.
        return str_pad((string) $number, str_starts_with(ltrim($format, '!'), 'Y') ? 0 : $width, '0', STR_PAD_LEFT);
    }

    private static function exactly(string $text, string $format, DateTimeZone $zone): ?DateTimeImmutable
    {
        $moment = str_contains($text, "\0") ? false : DateTimeImmutable::createFromFormat("!{$format}", $text, $zone);
        $problems = DateTimeImmutable::getLastErrors();

        if ($moment === false || $problems !== false && str_contains(implode(' ', $problems['warnings']), 'invalid')) {
            return null;
        }

        $year = $moment->format('Y');

        // PHP reads "24" for Y as the year 24.
        if ((int) $year < 1000 && str_contains($format, 'Y') && !str_contains($text, $year)) {
            return null;
        }

        // PHP moves on to the weekday that the text names, even if the text gives another day.
        /** @var int|false $day */
        $day = strpbrk($format, 'Dl') === false ? false : date_parse_from_format($format, $text)['day'];

        return $day === false || $day === (int) $moment->format('j') ? $moment : null;
    }
}
