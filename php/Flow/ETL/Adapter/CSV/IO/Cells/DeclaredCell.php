<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Spelling\RegionalDate;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Types;
use Flow\Types\Value\Floats;
use stdClass;

/**
 * Reads a cell as a type that the user declared. That may be any type, and it admits spellings that
 * inference leaves as text, such as `007` or `yes`. A number is still never rounded to fit.
 *
 * @internal
 */
final class DeclaredCell
{
    /**
     * @return scalar|array<array-key, mixed>
     * @throws CastingException
     */
    public static function physical(Type $type, string $text): int|float|bool|string|array
    {
        if ($type instanceof DateTimeType) {
            $iso = self::iso($text);

            return (
                IsoTime::inZone($type->zone(), $iso, IsoTime::looseDateTime($iso)) ?? throw new CastingException(
                    $text,
                    $type,
                )
            );
        }

        $kind = ColumnKind::of($type);

        return (
            Scalars::of($kind, $text) ?? match ($kind) {
                ColumnKind::String, ColumnKind::Binary => $text,
                ColumnKind::Integer => Scalars::integer((string) preg_replace(
                    '/^(-?\d+)\.0*$/D',
                    '$1',
                    self::number($text),
                )),
                ColumnKind::Float => Scalars::float(self::number($text)),
                ColumnKind::Date => self::midnight(IsoTime::looseDateTime(self::iso($text))),
                ColumnKind::Time => is_numeric($text) ? Scalars::integer($text) : self::cast($type, $text),
                ColumnKind::Decimal => $type->isValid($text) ? self::cast($type, $text) : null,
                ColumnKind::Enum => self::caseName($type, $text),
                ColumnKind::List, ColumnKind::Map, ColumnKind::Structure => self::container($type, json_decode(
                    $text,
                    flags: JSON_BIGINT_AS_STRING,
                )),
                ColumnKind::Null => null,
                default => self::cast($type, $text),
            } ?? throw new CastingException($text, $type)
        );
    }

    /** Without a plus sign or leading zeros. */
    private static function number(string $text): string
    {
        return (string) preg_replace('/^(?:\+(?=[\d.])|(-))?(?:0+(?=\d))?/', '$1', $text);
    }

    /** Dates that start with the year or name their month can be read in only one way. */
    private static function iso(string $text): string
    {
        return IsoTime::looseDateTime($text) === null ? RegionalDate::selfEvident()->plain($text) ?? $text : $text;
    }

    private static function midnight(?int $micros): ?int
    {
        return $micros !== null && ($micros % IsoTime::MICROS_PER_DAY) === 0
            ? intdiv($micros, IsoTime::MICROS_PER_DAY)
            : null;
    }

    /** The writer gives names, so a name wins over another case's value. */
    private static function caseName(Type $type, string $text): int|bool|string
    {
        try {
            return $type instanceof EnumType ? $type->named($text)->name : $text;
        } catch (CastingException) {
            return self::cast($type, $text);
        }
    }

    private static function cast(Type $type, string $text): int|bool|string
    {
        /** @var int|bool|string */
        return Physical::fromValue($type, $type->cast($text));
    }

    /** @return null|array<array-key, mixed> */
    private static function container(Type $type, mixed $json): ?array
    {
        if ($type instanceof ListType) {
            return is_array($json) ? self::members($type->element(), $json) : null;
        }

        // PHP encodes a map with the keys 0, 1, 2 and so on as a list.
        if (!$json instanceof stdClass && !is_array($json)) {
            return null;
        }

        $members = (array) $json;

        if ($type instanceof MapType) {
            $keysFit =
                !$type->key() instanceof IntegerType || array_filter(array_keys($members), is_string(...)) === [];

            return $keysFit ? self::members($type->value(), $members) : null;
        }

        $fields = [];

        foreach ($type instanceof StructureType ? $type->elements() : [] as $name => $field) {
            $fields[] = self::member($field, $members[$name] ?? null);
        }

        return $json instanceof stdClass || $members === [] ? $fields : null;
    }

    /**
     * @param array<array-key, mixed> $members
     * @return array<array-key, mixed>
     */
    private static function members(Type $type, array $members): array
    {
        return array_map(static fn(mixed $member): mixed => self::member($type, $member), $members);
    }

    private static function member(Type $type, mixed $json): mixed
    {
        if ($json === null) {
            return $type->isValid(null) ? null : throw new CastingException(null, $type);
        }

        $bare = Types::bare($type);
        $kind = ColumnKind::of($bare);

        if ($kind === ColumnKind::List || $kind === ColumnKind::Map || $kind === ColumnKind::Structure) {
            return self::container($bare, $json) ?? throw new CastingException($json, $type);
        }

        $text = is_string($json) && $kind !== ColumnKind::Json
            ? $json
            : Floats::unrounded(
                static fn(): string|false => json_encode(
                    $json,
                    JSON_PRESERVE_ZERO_FRACTION | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE,
                ),
            );

        return self::physical($bare, $text === false ? throw new CastingException($json, $type) : $text);
    }
}
