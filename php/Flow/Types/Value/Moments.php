<?php

declare(strict_types=1);

namespace Flow\Types\Value;

use DateTimeImmutable;
use DateTimeInterface;
use DateTimeZone;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;

/**
 * Reads a point in time that comes with no format. The result never depends on the clock, or on a guess.
 *
 * @internal
 */
final class Moments
{
    private const ISO =
        '/^(\d{4})-(\d\d)-(\d\d)(?:[T ](?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?'
            . '(?:Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?)?$/D';

    private const YEAR_FIRST = '~^\s*(?|([+-]?\d{4,})[-/:](\d\d?)[-/:](\d\d?)|(\d{4})(\d\d)(\d\d)(?:\d{6})?)(?!\d)~';

    /** Words that PHP takes for a time, and letters that it takes for one of several zones. */
    private const VAGUE = '/\b(?:now|noon|midnight|today|tomorrow|yesterday|next|last|this|of|[ACI]ST)\b/i';

    /** 10000-01-01. A larger number is far more likely to count milliseconds. */
    private const SECONDS_LIMIT = 253_402_300_800;

    /**
     * @param DateTimeZone $zone applies to text without an offset; any other value keeps its own zone
     *
     * @throws CastingException
     */
    public static function read(mixed $value, DateTimeZone $zone, Type $target): DateTimeImmutable
    {
        $moment = match (true) {
            $value instanceof DateTimeInterface => DateTimeImmutable::createFromInterface($value),
            is_string($value) => self::fromIso($value, $zone) ?? self::fromText($value, $zone, $target),
            is_int($value), is_float($value) => self::fromSeconds($value, $target),
            default => throw new CastingException($value, $target),
        };

        if ($moment === null || abs($moment->getTimestamp()) > Temporal::MAX_SECONDS) {
            throw new CastingException($value, $target, 'it is out of range');
        }

        return $moment;
    }

    /** Null unless the text is a day of the calendar in ISO 8601's usual spelling, perhaps with a time and an offset. */
    public static function fromIso(string $text, DateTimeZone $zone): ?DateTimeImmutable
    {
        $day = [];

        return preg_match(self::ISO, $text, $day) === 1 && checkdate((int) $day[2], (int) $day[3], (int) $day[1])
            ? new DateTimeImmutable(self::toMicroseconds($text), $zone)
            : null;
    }

    /** The text with no digits finer than a column holds. */
    public static function toMicroseconds(string $text): string
    {
        return (string) preg_replace('/:\d\d\K[.,](\d{1,6})\d*/', '.$1', $text);
    }

    private static function fromSeconds(int|float $seconds, Type $target): ?DateTimeImmutable
    {
        $micros = Temporal::secondsToMicros($seconds);
        $doubt = match (true) {
            $micros === null => null,
            abs($seconds) >= self::SECONDS_LIMIT => 'as Unix seconds it is out of range; divide milliseconds by 1000',
            $seconds >= 19_000_101 && $seconds < 21_000_000 && self::spellsDay($seconds)
                => 'it could be a day or Unix seconds; say which with toDateTime("Ymd") or toDateTime("U")',
            default => null,
        };

        if ($doubt !== null) {
            throw new CastingException($seconds, $target, $doubt);
        }

        return $micros === null ? null : Temporal::dateTime($micros, Temporal::utc());
    }

    private static function spellsDay(int|float $number): bool
    {
        $digits = (int) $number;

        return checkdate(intdiv($digits, 100) % 100, $digits % 100, intdiv($digits, 10_000));
    }

    private static function fromText(string $text, DateTimeZone $zone, Type $target): DateTimeImmutable
    {
        $moment = date_create_immutable(self::toMicroseconds($text), $zone);

        if ($moment !== false && self::isLiteral($text) && self::spellsOut($text, $moment)) {
            return $moment;
        }

        throw new CastingException(
            $text,
            $target,
            preg_match('~^\s*\d\d?[-/. ]+\d\d?[-/. ]+\d~', $text) === 1
                ? 'the order of day, month and year is never guessed; give toDate() or toDateTime() a format'
                : 'it is not a full, valid calendar date; for an unusual spelling, give toDate() or toDateTime() a format',
        );
    }

    /** Whether PHP reads the text without arithmetic, such as "+1 hour", and without rolling 25:00 over. */
    private static function isLiteral(string $text): bool
    {
        /** @var array{warning_count: int, relative?: array<string, int|bool>, tz_abbr?: string} $parts */
        $parts = date_parse(self::toMicroseconds($text));

        return (
            $parts['warning_count'] === 0
            && array_filter([...($parts['relative'] ?? []), 'weekday' => 0]) === []
            && preg_match('/^[A-Y]$/D', $parts['tz_abbr'] ?? '') === 0
            && preg_match(self::VAGUE, $text) === 0
        );
    }

    /** Whether the text has the moment's whole year and its day, with the year first or the month by name. */
    private static function spellsOut(string $text, DateTimeImmutable $moment): bool
    {
        [$year, $month, $day, $name] = explode(' ', $moment->format('Y n j M'));
        $spelled = [];

        if (preg_match(self::YEAR_FIRST, $text, $spelled) === 1) {
            return array_map(intval(...), array_slice($spelled, 1)) === [(int) $year, (int) $month, (int) $day];
        }

        $numbers = (array) preg_split('/\D+/', (string) preg_replace('/(?<!\d)\d\d?(?::\d\d)+\S*/', '', $text));

        return (
            stripos($text, $name) !== false
            && in_array($year, $numbers, true)
            && array_intersect([$day, "0{$day}"], $numbers) !== []
        );
    }
}
