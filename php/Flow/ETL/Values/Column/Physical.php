<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use DateInterval;
use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\TypeAssertionException;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\MarkupType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\ArrayType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Types;
use Flow\Types\Value\Json;
use Flow\Types\Value\Markup;
use Flow\Types\Value\Moments;
use Flow\Types\Value\Temporal;
use Flow\Types\Value\Uuid;

/**
 * Converts between PHP values and the form in which every backend stores them. Null stays null.
 *
 * - integer, float, boolean, string, binary: unchanged
 * - date: days since 1970-01-01; datetime: microseconds since then; time: microseconds
 * - decimal: text with exactly `scale` decimals; uuid: 16 bytes
 * - json, markup: its text; enum: the case's name; zone: its name
 * - list, map: an array of physicals; structure: a list of them, by field position
 *
 * @internal
 */
final class Physical
{
    /**
     * A value of another type is cast on the way.
     *
     * @throws CastingException
     */
    public static function fromValue(Type $type, mixed $value): mixed
    {
        return match (true) {
            $value === null => null,
            $type instanceof DateTimeType => Temporal::micros($type->cast($value)),
            $type instanceof DateType => Temporal::days(Moments::read($value, Temporal::utc(), $type)),
            $type instanceof TimeType => Temporal::intervalMicros($type->cast($value)),
            $type instanceof TimeZoneType => $type->cast($value)->getName(),
            $type instanceof UuidType => $type->cast($value)->toBytes(),
            $type instanceof JsonType => $type->cast($value)->toString(),
            $type instanceof EnumType => $type->cast($value)->name,
            $type instanceof MarkupType => Markup::text($type->cast($value)),
            $type instanceof OptionalType => self::fromValue($type->base(), $value),
            $type instanceof ListType => self::fromValues($type->element(), $type->cast($value)),
            $type instanceof MapType => array_map(static fn(mixed $item): mixed => self::fromValue(
                $type->value(),
                $item,
            ), $type->cast($value)),
            $type instanceof StructureType => array_values(array_map(
                self::fromValue(...),
                array_values($type->elements()),
                array_values($type->cast($value)),
            )),
            $type instanceof ArrayType => self::fromValue(new JsonType(), $value),
            default => $type->cast($value),
        };
    }

    /**
     * Values of a plain kind are trusted to be of the type already.
     *
     * @param list<mixed> $values
     *
     * @return list<mixed>
     */
    public static function fromValues(Type $type, array $values): array
    {
        return ColumnKind::of($type)->isPlain()
            ? $values
            : array_map(static fn(mixed $value): mixed => self::fromValue($type, $value), $values);
    }

    public static function toValue(Type $type, mixed $physical): mixed
    {
        return match (true) {
            $type instanceof OptionalType => self::toValue($type->base(), $physical),
            is_int($physical) => self::fromInteger($type, $physical),
            is_string($physical) => self::fromString($type, $physical),
            is_array($physical) => self::fromNested($type, $physical),
            default => $physical,
        };
    }

    /**
     * @param list<mixed> $physicals
     *
     * @return list<mixed>
     */
    public static function toValues(Type $type, array $physicals): array
    {
        $kind = ColumnKind::of($type);

        if ($kind->isPlain() || $kind === ColumnKind::Decimal) {
            return $physicals;
        }

        if ($kind !== ColumnKind::Date) {
            return array_map(static fn(mixed $physical): mixed => self::toValue($type, $physical), $physicals);
        }

        // Days repeat and the objects are immutable, so rows can share them.
        /** @var array<int, DateTimeImmutable> $dates */
        $dates = [];
        $values = [];

        /** @var mixed $days */
        foreach ($physicals as $days) {
            $values[] = is_int($days) ? ($dates[$days] ??= Temporal::date($days)) : null;
        }

        return $values;
    }

    /** Whether physicals of one type mean the same under the other. Nullability is not compared. */
    public static function sameLayout(Type $from, Type $to): bool
    {
        $from = Types::bare($from);
        $to = Types::bare($to);

        return match (true) {
            $from === $to, $from instanceof NullType => true,
            $from instanceof DecimalType && $to instanceof DecimalType => $from->scale === $to->scale
                && $from->precision <= $to->precision,
            $from instanceof EnumType && $to instanceof EnumType => $from->class === $to->class,
            $from instanceof MarkupType => $from::class === $to::class,
            $from instanceof ListType && $to instanceof ListType => self::sameLayout($from->element(), $to->element()),
            $from instanceof MapType && $to instanceof MapType => self::sameLayout($from->key(), $to->key())
                && self::sameLayout($from->value(), $to->value()),
            $from instanceof StructureType && $to instanceof StructureType => count($from->elements()) === count(
                $to->elements(),
            )
                && !in_array(false, array_map(self::sameLayout(...), $from->elements(), $to->elements()), true),
            default => ColumnKind::of($from) === ColumnKind::of($to),
        };
    }

    public static function requireSameLayout(Type $from, Type $to): void
    {
        if (!self::sameLayout($from, $to)) {
            throw TypeAssertionException::column($from->toString(), $to->toString());
        }
    }

    private static function fromInteger(Type $type, int $physical): int|DateTimeImmutable|DateInterval
    {
        return match (true) {
            $type instanceof DateTimeType => Temporal::dateTime($physical, $type->zone()),
            $type instanceof DateType => Temporal::date($physical),
            $type instanceof TimeType => Temporal::interval($physical),
            default => $physical,
        };
    }

    private static function fromString(Type $type, string $physical): string|object
    {
        return match (true) {
            $type instanceof UuidType => Uuid::fromBytes($physical),
            $type instanceof JsonType, $type instanceof ArrayType => new Json($physical),
            $type instanceof EnumType => $type->named($physical),
            $type instanceof TimeZoneType, $type instanceof MarkupType => $type->cast($physical),
            default => $physical,
        };
    }

    /**
     * @param array<array-key, mixed> $physical
     *
     * @return array<array-key, mixed>
     */
    private static function fromNested(Type $type, array $physical): array
    {
        return match (true) {
            $type instanceof ListType => self::toValues($type->element(), array_values($physical)),
            $type instanceof MapType => array_combine(
                array_keys($physical),
                self::toValues($type->value(), array_values($physical)),
            ),
            $type instanceof StructureType => array_combine(
                array_keys($type->elements()),
                array_map(self::toValue(...), $type->elements(), $physical),
            ),
            default => $physical,
        };
    }
}
