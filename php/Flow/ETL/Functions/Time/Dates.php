<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Time;

use DateTimeImmutable;
use DateTimeZone;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Column\Physical;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Value\Temporal;

/**
 * The calendar. A datetime is read in its column's zone, and a date as its midnight.
 *
 * @internal
 */
final class Dates
{
    /** The format letter behind each part. Weeks and weekdays are ISO 8601's: Monday is 1. */
    private const PARTS = [
        'year' => 'Y',
        'quarter' => 'n',
        'month' => 'n',
        'week' => 'W',
        'day' => 'j',
        'day_of_week' => 'N',
        'day_of_year' => 'z',
        'hour' => 'G',
        'minute' => 'i',
        'second' => 's',
    ];
    private const CALENDAR_UNITS = ['year', 'quarter', 'month', 'week', 'day'];
    private const CLOCK_UNITS = ['hour' => 3600, 'minute' => 60, 'second' => 1];

    /** A column has one zone, so a zone that differs from row to row gives UTC. */
    public static function typeIn(ScalarFunction $zone): DateTimeType
    {
        return new DateTimeType($zone instanceof Literal && is_string($zone->physical) ? $zone->physical : 'UTC');
    }

    public static function now(mixed $zone): RowFunction
    {
        return RowFunction::typed(
            'now',
            [$zone],
            [Parameter::zone],
            static fn(ScalarFunction $zone): Body => new Body(self::typeIn($zone), static fn(): int => Temporal::micros(
                new DateTimeImmutable(),
            )),
            deterministic: false,
        );
    }

    public static function format(mixed $value, string $format): RowFunction
    {
        return RowFunction::of(
            'dateTimeFormat',
            [$value],
            static fn(DateTimeImmutable $moment): string => $moment->format($format),
            options: ['format' => $format],
        );
    }

    /** The same instant, shown in another zone. */
    public static function toTimezone(mixed $value, DateTimeZone|string $zone): RowFunction
    {
        $type = new DateTimeType($zone);

        return RowFunction::of('toTimezone', [$value], Temporal::micros(...), $type, [
            'zone' => $type->zone()->getName(),
        ]);
    }

    /** The moment at which the clocks in the type's zone show what the value shows. */
    public static function sameClockIn(ScalarFunction $value, DateTimeType $type): RowFunction
    {
        return RowFunction::of(
            'sameClockIn',
            [$value],
            static fn(DateTimeImmutable $clock): mixed => Physical::fromValue($type, Temporal::sameClockIn(
                $type->zone(),
                $clock,
            )),
            $type,
            ['zone' => $type->zone()->getName()],
            canFail: true,
        );
    }

    /** A date becomes a datetime. */
    public static function modify(mixed $value, mixed $modifier): RowFunction
    {
        return RowFunction::typed(
            'modifyDateTime',
            [$value, $modifier],
            [Parameter::moment, Parameter::text],
            static function (ScalarFunction $operand): Body {
                $type = Expressions::type($operand);
                $last = new Modifier('now');

                return Body::ofValues($type instanceof DateType ? new DateTimeType() : $type, static function (
                    DateTimeImmutable $moment,
                    string $change,
                ) use (&$last): DateTimeImmutable {
                    $last = $last->text === $change ? $last : new Modifier($change);

                    return $last->apply($moment);
                });
            },
        );
    }

    public static function part(mixed $value, string $part): RowFunction
    {
        $letter = self::PARTS[$part] ?? throw self::unknown('part', $part, array_keys(self::PARTS));

        return RowFunction::of(
            'datePart',
            [$value],
            static fn(DateTimeImmutable $moment): int => match ($part) {
                'quarter' => intdiv((int) $moment->format($letter) + 2, 3),
                'day_of_year' => (int) $moment->format($letter) + 1,
                default => (int) $moment->format($letter),
            },
            options: ['part' => $part],
        );
    }

    /** The start of the unit that holds the value, in the value's type. Weeks start on Monday. */
    public static function truncate(mixed $value, string $unit): RowFunction
    {
        $units = [...self::CALENDAR_UNITS, ...array_keys(self::CLOCK_UNITS)];

        if (!in_array($unit, $units, true)) {
            throw self::unknown('unit', $unit, $units);
        }

        return RowFunction::typed(
            'dateTrunc',
            [$value],
            [Parameter::moment],
            static fn(ScalarFunction $operand): Body => Body::ofValues(
                Expressions::type($operand),
                static fn(DateTimeImmutable $moment): DateTimeImmutable => self::startOf($unit, $moment),
            ),
            ['unit' => $unit],
        );
    }

    private static function startOf(string $unit, DateTimeImmutable $moment): DateTimeImmutable
    {
        $seconds = self::CLOCK_UNITS[$unit] ?? null;

        // Going back by the surplus, not setting the clock, tells the two passes of a repeated hour apart.
        if ($seconds !== null) {
            $surplus = ((($moment->getTimestamp() + $moment->getOffset()) % $seconds) + $seconds) % $seconds;

            return new DateTimeImmutable('@' . ($moment->getTimestamp() - $surplus));
        }

        [$year, $month, $day, $weekday] = array_map(intval(...), explode(' ', $moment->format('Y n j N')));

        return (match ($unit) {
            'year' => $moment->setDate($year, 1, 1),
            'quarter' => $moment->setDate($year, $month - (($month - 1) % 3), 1),
            'month' => $moment->setDate($year, $month, 1),
            'week' => $moment->setDate($year, $month, $day - $weekday + 1),
            default => $moment,
        })->setTime(0, 0);
    }

    /** @param list<string> $known */
    private static function unknown(string $what, string $given, array $known): InvalidArgumentException
    {
        return new InvalidArgumentException(
            "A date has no {$what} \"{$given}\". Choose one of: " . implode(', ', $known) . '.',
        );
    }
}
