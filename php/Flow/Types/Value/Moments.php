<?php

declare(strict_types=1);

namespace Flow\Types\Value;

use DateTimeImmutable;
use DateTimeInterface;
use DateTimeZone;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;

/**
 * Reads a point in time for the casts to date and datetime. The result never depends on the clock.
 *
 * @internal
 */
final class Moments
{
    /**
     * @param DateTimeZone $zone applies to text without an offset; any other value keeps its own zone
     *
     * @throws CastingException
     */
    public static function read(mixed $value, DateTimeZone $zone, Type $target): DateTimeImmutable
    {
        $moment = match (true) {
            $value instanceof DateTimeInterface => DateTimeImmutable::createFromInterface($value),
            is_string($value) => self::fromText($value, $zone) ?? throw new CastingException(
                $value,
                $target,
                'it is not a full, valid calendar date',
            ),
            is_int($value), is_float($value) => self::fromSeconds($value),
            default => throw new CastingException($value, $target),
        };

        if ($moment === null || abs($moment->getTimestamp()) > Temporal::MAX_SECONDS) {
            throw new CastingException($value, $target, 'it is out of range');
        }

        return $moment;
    }

    private static function fromSeconds(int|float $seconds): ?DateTimeImmutable
    {
        $micros = Temporal::secondsToMicros($seconds);

        return $micros === null ? null : Temporal::dateTime($micros, Temporal::utc());
    }

    private static function fromText(string $text, DateTimeZone $zone): ?DateTimeImmutable
    {
        $moment = date_create_immutable($text, $zone);

        if ($moment === false) {
            return null;
        }

        // PHP fills in what the text leaves out and rolls 30 February over into March; both show as a difference.
        $parts = date_parse($text);
        $day = array_map(intval(...), explode(' ', $moment->format('Y n j')));

        if ($day !== [$parts['year'], $parts['month'], $parts['day']]) {
            return null;
        }

        return $parts['day'] === 1 && !self::spellsOutDay($text) ? null : $moment;
    }

    /** PHP also reports day 1 for "2024-03" and "March 2024". */
    private static function spellsOutDay(string $text): bool
    {
        $date = (string) preg_replace('/T?\d{1,2}:\d{2}.*/s', '', $text);
        $numbers = count((array) preg_split('/\d+/', $date)) - 1;

        return $numbers >= (preg_match('/[a-z]{3}/i', $date) === 1 ? 2 : 3) || preg_match('/\d{7}/', $date) === 1;
    }
}
