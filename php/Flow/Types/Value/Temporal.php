<?php

declare(strict_types=1);

namespace Flow\Types\Value;

use DateInterval;
use DateTimeImmutable;
use DateTimeInterface;
use DateTimeZone;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\TimeType;
use Throwable;

/**
 * Converts between PHP's date objects and the counts of days and microseconds that columns store.
 *
 * @internal
 */
final class Temporal
{
    public const SECOND = 1_000_000;
    public const SECONDS_PER_DAY = 86_400;

    /** Beyond this, the microseconds do not fit 64 bits. */
    public const MAX_SECONDS = 9_223_372_036_853;

    private static ?DateTimeZone $utc = null;
    private static ?DateTimeImmutable $epoch = null;

    /** @var array<string, ?DateTimeZone> */
    private static array $zones = [];

    /** Always the same object, which every datetime type in UTC has too. */
    public static function utc(): DateTimeZone
    {
        return self::$utc ??= (new DateTimeType())->zone();
    }

    /** Null unless the name is UTC, an IANA name or an offset: an abbreviation such as IST has no one meaning. */
    public static function zone(string $name): ?DateTimeZone
    {
        if (in_array(strtoupper($name), ['UTC', 'Z', '+00:00'], true)) {
            return self::utc();
        }

        $isBare = preg_match('~^[A-Z][\w+-]+$~D', $name) === 1;

        if (!$isBare && preg_match('~^(?:[+-](?:[01]\d|2[0-3]):[0-5]\d|[A-Za-z]+/[\w/+-]+)$~D', $name) !== 1) {
            return null;
        }

        try {
            return self::$zones[$name] ??= $isBare ? self::fromDatabase($name) : new DateTimeZone($name);
        } catch (Throwable) {
            return null;
        }
    }

    /** The zone of a column that shows the value as it is. An abbreviation stands for its offset. */
    public static function zoneName(DateTimeInterface $value): string
    {
        $zone = $value->getTimezone();
        $isNamed = $zone->getLocation() !== false && self::zone($zone->getName()) !== null;

        return $value->format($isNamed ? 'e' : 'P');
    }

    /** Whether the values are what a calendar or a clock shows somewhere, and so move into a zone unchanged. */
    public static function lacksZone(Type $type): bool
    {
        return $type instanceof DateType ? $type !== DateType::ofInstants() : $type === DateTimeType::assumedUtc();
    }

    /** The moment at which the clocks of the zone show what the value shows. */
    public static function sameClockIn(DateTimeZone $zone, DateTimeInterface $value): DateTimeImmutable
    {
        return new DateTimeImmutable($value->format('x-m-d H:i:s.u'), $zone);
    }

    /** RFC 3339, with six decimals when there is a fraction. An offset with seconds cannot be written, and gives UTC. */
    public static function text(DateTimeInterface $value): string
    {
        if (($value->getOffset() % 60) !== 0) {
            $value = DateTimeImmutable::createFromInterface($value)->setTimezone(self::utc());
        }

        return str_replace('.000000', '', $value->format('Y-m-d\TH:i:s.uP'));
    }

    public static function micros(DateTimeInterface $value): int
    {
        return ($value->getTimestamp() * self::SECOND) + (int) $value->format('u');
    }

    public static function dateTime(int $micros, DateTimeZone $zone): DateTimeImmutable
    {
        $seconds = intdiv($micros, self::SECOND);
        $fraction = $micros % self::SECOND;

        if ($fraction < 0) {
            $seconds--;
            $fraction += self::SECOND;
        }

        $moment = self::epoch()->setTimestamp($seconds);

        if ($fraction !== 0) {
            $ofDay = (($seconds % self::SECONDS_PER_DAY) + self::SECONDS_PER_DAY) % self::SECONDS_PER_DAY;
            $moment = $moment->setTime(0, 0, $ofDay, $fraction);
        }

        return $zone === self::$utc ? $moment : $moment->setTimezone($zone);
    }

    /** The value's own calendar day, counted from 1970-01-01. */
    public static function days(DateTimeInterface $value): int
    {
        return (int) floor(($value->getTimestamp() + $value->getOffset()) / self::SECONDS_PER_DAY);
    }

    public static function date(int $days): DateTimeImmutable
    {
        return self::epoch()->setTimestamp($days * self::SECONDS_PER_DAY);
    }

    /** Null when the seconds are not finite or out of range. */
    public static function secondsToMicros(int|float $seconds): ?int
    {
        if (!is_finite((float) $seconds) || abs($seconds) > self::MAX_SECONDS) {
            return null;
        }

        $whole = (int) $seconds;

        return ($whole * self::SECOND) + (int) round(($seconds - $whole) * self::SECOND);
    }

    /** @throws CastingException */
    public static function intervalMicros(DateInterval $value): int
    {
        if ($value->days === false && ($value->y !== 0 || $value->m !== 0)) {
            throw new CastingException($value, new TimeType(), 'months and years have no fixed length');
        }

        $days = $value->days === false ? $value->d : (int) $value->days;
        $whole = self::secondsToMicros(
            ($days * self::SECONDS_PER_DAY) + ($value->h * 3600) + ($value->i * 60) + $value->s,
        ) ?? throw new CastingException($value, new TimeType(), 'it is too long');
        $micros = $whole + (int) round($value->f * self::SECOND);

        return $value->invert === 1 ? -$micros : $micros;
    }

    public static function interval(int $micros): DateInterval
    {
        $seconds = abs(intdiv($micros, self::SECOND));
        $interval = new DateInterval(sprintf(
            'PT%dH%dM%dS',
            intdiv($seconds, 3600),
            intdiv($seconds, 60) % 60,
            $seconds % 60,
        ));
        // PHP truncates the fraction to microseconds, so a quarter of one guards against the float falling short.
        // @mago-expect analysis:invalid-property-write -- the analyzer's stub marks these public properties read-only
        $interval->f = (abs($micros % self::SECOND) + 0.25) / self::SECOND;
        // @mago-expect analysis:invalid-property-write -- as above
        $interval->invert = $micros < 0 ? 1 : 0;

        return $interval;
    }

    /** `HH:MM:SS`, with six decimals when there is a fraction. */
    public static function clock(int $micros): string
    {
        $seconds = abs(intdiv($micros, self::SECOND));
        $fraction = abs($micros % self::SECOND);

        return sprintf(
            '%s%02d:%02d:%02d%s',
            $micros < 0 ? '-' : '',
            intdiv($seconds, 3600),
            intdiv($seconds, 60) % 60,
            $seconds % 60,
            $fraction === 0 ? '' : sprintf('.%06d', $fraction),
        );
    }

    /** The constructor tries abbreviations first: it would take PST, and would give CET no summer time. */
    private static function fromDatabase(string $name): DateTimeZone
    {
        $state = ['date' => '1970-01-01 00:00:00.000000', 'timezone_type' => 3, 'timezone' => $name];

        return DateTimeImmutable::__set_state($state)->getTimezone();
    }

    private static function epoch(): DateTimeImmutable
    {
        return self::$epoch ??= new DateTimeImmutable('1970-01-01', self::utc());
    }
}
