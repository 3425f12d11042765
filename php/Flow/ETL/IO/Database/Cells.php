<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Closure;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;
use Flow\Types\Value\Floats;
use Flow\Types\Value\Temporal;
use stdClass;

/**
 * Turns what a driver fetched into physical values.
 *
 * @internal
 */
final class Cells
{
    private const MICROS_PER_DAY = Temporal::SECOND * Temporal::SECONDS_PER_DAY;

    private const NOT_FINITE = ['NaN' => NAN, 'Infinity' => INF, '-Infinity' => -INF];

    /**
     * @param bool $isHex whether bytes come in PostgreSQL's `\x` form
     * @param string $delimiter between the items of PostgreSQL's array
     *
     * @return Closure(mixed): mixed for values that are not null; throws CastingException
     */
    public static function reader(Type $type, bool $isHex, string $delimiter = ','): Closure
    {
        $type = Types::bare($type);
        $cast = static fn(mixed $cell): mixed => Physical::fromValue($type, $cell);

        return match (ColumnKind::of($type)) {
            ColumnKind::Integer => static fn(mixed $cell): mixed => is_int($cell) ? $cell : self::integer($type, $cell),
            ColumnKind::Float => static fn(mixed $cell): mixed => is_string($cell)
                ? self::NOT_FINITE[$cell] ?? $type->cast($cell)
                : $type->cast($cell),
            ColumnKind::Boolean => static fn(mixed $cell): mixed => (
                $cell === 't'
                || $cell !== 'f'
                && $type->cast($cell) === true
            ),
            ColumnKind::String => static fn(mixed $cell): mixed => $type->cast(
                is_float($cell) ? CellText::float($cell) : $cell,
            ),
            ColumnKind::Binary => static fn(mixed $cell): mixed => $type->cast($isHex ? self::bytes($cell) : $cell),
            ColumnKind::DateTime => static fn(mixed $cell): mixed => self::moment($cell) ?? $cast($cell),
            ColumnKind::Date => static fn(mixed $cell): mixed => self::day($cell) ?? $cast($cell),
            ColumnKind::Time => static fn(mixed $cell): mixed => (
                (is_string($cell) ? SqlTime::duration($cell) : null) ?? $cast($cell)
            ),
            ColumnKind::List, ColumnKind::Map, ColumnKind::Structure => static fn(mixed $cell): mixed => self::nested(
                $type,
                $cell,
                $delimiter,
            ),
            default => $cast,
        };
    }

    /**
     * For a scale that the user did not choose. A float is SQLite's, whose last digits are noise.
     *
     * @return Closure(mixed): mixed
     */
    public static function unrounded(DecimalType $type): Closure
    {
        $read = self::reader($type, isHex: false);

        return static fn(mixed $cell): mixed => is_string($cell)
            && strlen(rtrim((string) strstr($cell, '.'), '0')) > ($type->scale + 1)
                ? throw new CastingException($cell, $type, 'it has more decimals')
                : $read($cell);
    }

    /** A cast would cut off the fraction of a number, which SQLite allows in any column. */
    private static function integer(Type $type, mixed $cell): mixed
    {
        if (is_string($cell) && (string) (int) $cell === $cell) {
            return (int) $cell;
        }

        return is_numeric($cell) && floor((float) $cell) !== (float) $cell
            ? throw new CastingException($cell, $type, 'it has a fraction')
            : $type->cast($cell);
    }

    private static function bytes(mixed $cell): mixed
    {
        return is_string($cell) && (strlen($cell) % 2) === 0 && preg_match('/^\\\\x[0-9a-f]*+$/D', $cell) === 1
            ? hex2bin(substr($cell, 2))
            : $cell;
    }

    private static function moment(mixed $cell): ?int
    {
        return is_string($cell) ? SqlTime::moment($cell) : null;
    }

    private static function day(mixed $cell): ?int
    {
        $micros = is_string($cell) && !str_contains($cell, ':') ? SqlTime::moment($cell) : null;

        return $micros === null ? null : intdiv($micros, self::MICROS_PER_DAY);
    }

    private static function nested(Type $type, mixed $cell, string $delimiter): mixed
    {
        $items = $type instanceof ListType && is_string($cell) ? PostgresArray::parse($cell, $delimiter) : null;

        if ($items !== null) {
            return self::fromArray($type, $items);
        }

        /** @var mixed $decoded */
        $decoded = is_string($cell) ? json_decode($cell) : null;

        return self::fromJson($type, $decoded ?? throw new CastingException($cell, $type));
    }

    private static function fromArray(Type $type, mixed $item): mixed
    {
        $bare = Types::bare($type);

        return match (true) {
            $item === null => self::null($type),
            !is_array($item) => self::reader($bare, isHex: true)($item),
            $bare instanceof ListType => array_map(static fn(mixed $inner): mixed => self::fromArray(
                $bare->element(),
                $inner,
            ), $item),
            default => throw new CastingException($item, $type, 'the array has more dimensions than the list'),
        };
    }

    /** Objects are decoded as objects, so that a json value inside keeps `{}` apart from `[]`. */
    private static function fromJson(Type $type, mixed $item): mixed
    {
        $bare = Types::bare($type);
        /** @var mixed $fields */
        $fields = $item instanceof stdClass ? get_object_vars($item) : $item;

        return match (true) {
            $item === null => self::null($type),
            $bare instanceof ListType && is_array($item) => array_map(static fn(mixed $inner): mixed => self::fromJson(
                $bare->element(),
                $inner,
            ), $item),
            $bare instanceof MapType && is_array($fields) => array_combine(
                array_map(static fn(int|string $key): int|string => self::key($bare->key(), $key), array_keys($fields)),
                array_map(static fn(mixed $inner): mixed => self::fromJson($bare->value(), $inner), $fields),
            ),
            $bare instanceof StructureType && is_array($fields) => array_map(
                static fn(int|string $name, Type $field): mixed => self::fromJson($field, $fields[$name] ?? null),
                array_keys($bare->elements()),
                $bare->elements(),
            ),
            ColumnKind::of($bare)->isNested() => throw new CastingException($item, $type),
            ColumnKind::of($bare) === ColumnKind::Json => Floats::unrounded(
                static fn(): string => json_encode(
                    $item,
                    JSON_PRESERVE_ZERO_FRACTION | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_THROW_ON_ERROR,
                ),
            ),
            // JSON text holds a time as its microseconds.
            ColumnKind::of($bare) === ColumnKind::Time && is_int($item) => $item,
            default => self::reader($bare, isHex: false)($fields),
        };
    }

    private static function key(Type $type, int|string $key): int|string
    {
        return is_string($key) && ColumnKind::of($type) === ColumnKind::Integer
            ? throw new CastingException($key, $type)
            : $key;
    }

    private static function null(Type $type): null
    {
        return $type->isValid(null) ? null : throw new CastingException(null, $type);
    }
}
