<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Conversion;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\HTMLElementType;
use Flow\Types\Type\Logical\HTMLType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Logical\XMLElementType;
use Flow\Types\Type\Logical\XMLType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use Flow\Types\Value\Temporal;

/**
 * Which casts exist, and how they turn one physical value into another.
 *
 * @internal
 */
final class Conversions
{
    private const MICROSECONDS_PER_DAY = 86_400_000_000;

    public static function named(string $name): Type
    {
        return match (strtolower($name)) {
            'int', 'integer' => new IntegerType(),
            'float', 'double' => new FloatType(),
            'string' => new StringType(),
            'bool', 'boolean' => new BooleanType(),
            'date' => new DateType(),
            'datetime' => new DateTimeType(),
            'time' => new TimeType(),
            'json', 'array' => new JsonType(),
            'uuid' => new UuidType(),
            'xml' => new XMLType(),
            'xml_element' => new XMLElementType(),
            'html' => new HTMLType(),
            'html_element' => new HTMLElementType(),
            default => throw new InvalidArgumentException(
                "Cannot cast to \"{$name}\". Use integer, float, string, boolean, date, datetime, time, json, uuid or xml, or pass a Type.",
            ),
        };
    }

    public static function exists(Type $from, Type $to): bool
    {
        $source = ColumnKind::of($from);
        $target = ColumnKind::of($to);

        if (
            $source === $target
            || in_array($source, [ColumnKind::Null, ColumnKind::String, ColumnKind::Binary], true)
        ) {
            return true;
        }

        $number = in_array($source, [ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal], true);
        $moment = $source === ColumnKind::Date || $source === ColumnKind::DateTime;

        return match ($target) {
            ColumnKind::String, ColumnKind::Binary => true,
            ColumnKind::Integer, ColumnKind::Float => $number
                || $moment
                || $source === ColumnKind::Boolean
                || $source === ColumnKind::Time,
            ColumnKind::Boolean, ColumnKind::Decimal => $number || $source === ColumnKind::Boolean,
            ColumnKind::Date, ColumnKind::DateTime, ColumnKind::Time => $number || $moment,
            ColumnKind::Json, ColumnKind::List, ColumnKind::Map, ColumnKind::Structure => $source === ColumnKind::Json
                || !Ordering::exists($from),
            ColumnKind::Enum => $source === ColumnKind::Integer,
            ColumnKind::Zone, ColumnKind::Uuid, ColumnKind::Markup, ColumnKind::Null => false,
        };
    }

    public static function alwaysSucceeds(Type $from, Type $to): bool
    {
        $source = ColumnKind::of($from);

        return (
            self::keepsPhysicals($from, $to)
            || match (ColumnKind::of($to)) {
                ColumnKind::Float => $source === ColumnKind::Integer || $source === ColumnKind::Decimal,
                ColumnKind::String => Ordering::exists($from),
                ColumnKind::Date => $source === ColumnKind::DateTime,
                ColumnKind::DateTime => $source === ColumnKind::Date,
                default => $source === ColumnKind::Integer
                && $to instanceof DecimalType
                && ($to->precision - $to->scale) >= Coercion::INTEGER_DIGITS,
            }
        );
    }

    /** @return ?Closure(mixed): mixed null if the physical values stay as they are */
    public static function converter(Type $from, Type $to): ?Closure
    {
        if (self::keepsPhysicals($from, $to)) {
            return null;
        }

        $source = ColumnKind::of($from);
        $target = ColumnKind::of($to);
        $general = static fn(mixed $value): mixed => Physical::fromValue(
            $to,
            $to->cast(Physical::toValue($from, $value)),
        );

        return match (true) {
            $target === ColumnKind::Float && ($source === ColumnKind::Integer || $source === ColumnKind::Decimal)
                => floatval(...),
            // A day starts at midnight in every zone.
            $source === ColumnKind::Date && $to instanceof DateTimeType && $to->zone() !== Temporal::utc()
                => static fn(mixed $days): mixed => Physical::fromValue($to, Temporal::sameClockIn(
                $to->zone(),
                Temporal::date((int) $days),
            )),
            $source === ColumnKind::Date && $target === ColumnKind::DateTime => static function (mixed $days) use (
                $general,
            ): mixed {
                /** @var int|float $microseconds */
                $microseconds = (int) $days * self::MICROSECONDS_PER_DAY;

                return is_int($microseconds) ? $microseconds : $general($days);
            },
            // A decimal is text in PHP, but here it has to act as the number that it is.
            $source === ColumnKind::Decimal
                && in_array(
                    $target,
                    [ColumnKind::Boolean, ColumnKind::Date, ColumnKind::DateTime, ColumnKind::Time],
                    true,
                )
                => static fn(mixed $value): mixed => Physical::fromValue($to, $to->cast(floatval($value))),
            self::isPlain($source) && self::isPlain($target) => $to->cast(...),
            default => $general,
        };
    }

    private static function keepsPhysicals(Type $from, Type $to): bool
    {
        $source = ColumnKind::of($from);

        return (
            $source === ColumnKind::Null
            || Types::equal($from, $to)
            || match (ColumnKind::of($to)) {
                ColumnKind::DateTime => $source === ColumnKind::DateTime,
                ColumnKind::String, ColumnKind::Binary => $source === ColumnKind::String
                || $source === ColumnKind::Binary
                || $source === ColumnKind::Markup,
                default => false,
            }
        );
    }

    /** Whether the physical value is the PHP value. */
    private static function isPlain(ColumnKind $kind): bool
    {
        return in_array(
            $kind,
            [ColumnKind::Integer, ColumnKind::Float, ColumnKind::Boolean, ColumnKind::String, ColumnKind::Decimal],
            true,
        );
    }
}
