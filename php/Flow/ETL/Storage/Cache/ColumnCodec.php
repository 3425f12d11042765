<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Values\Column\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * A column of physical values as bytes. The type alone says what comes next, so no file can make it build an object.
 *
 * A column is one byte for each row ("1" for a value, "0" for null), and then its values without the nulls:
 * integers, dates and times as i64; floats as f64; booleans as "1" or "0"; text of any kind as all lengths (i64)
 * and then all bytes; lists as their lengths and a column of all elements; maps as their lengths, a column of all
 * keys and one of all values; structures as a column for each field.
 *
 * @internal
 */
final class ColumnCodec
{
    /** @param list<mixed> $physicals */
    public static function encode(Type $type, array $physicals): string
    {
        $presence = '';
        $values = [];

        /** @var mixed $physical */
        foreach ($physicals as $physical) {
            $presence .= $physical === null ? '0' : '1';

            if ($physical !== null) {
                $values[] = $physical;
            }
        }

        return $presence . self::encodeValues(Types::bare($type), $values);
    }

    /** @return list<mixed> */
    public static function decode(Type $type, Bytes $bytes, int $count): array
    {
        $presence = $bytes->take($count);
        $values = self::decodeValues(Types::bare($type), $bytes, substr_count($presence, '1'));

        if (count($values) === $count) {
            return $values;
        }

        $physicals = [];

        for ($row = 0, $next = 0; $row < $count; $row++) {
            $physicals[] = $presence[$row] === '1' ? $values[$next++] ?? null : null;
        }

        return $physicals;
    }

    /** @param list<mixed> $values */
    private static function encodeValues(Type $type, array $values): string
    {
        $kind = ColumnKind::of($type);

        if ($kind->isNested()) {
            /** @var list<array<array-key, mixed>> $values */
            return self::encodeContainers($type, $values);
        }

        /** @var list<scalar> $values */
        return match ($kind) {
            ColumnKind::Integer, ColumnKind::Date, ColumnKind::DateTime, ColumnKind::Time => pack('P*', ...$values),
            ColumnKind::Float => pack('e*', ...$values),
            ColumnKind::Boolean => implode('', array_map(intval(...), $values)),
            // PHP has turned map keys such as "7" into integers.
            default => pack('P*', ...array_map(strlen(...), array_map(strval(...), $values))) . implode('', $values),
        };
    }

    /** @param list<array<array-key, mixed>> $containers */
    private static function encodeContainers(Type $type, array $containers): string
    {
        if ($type instanceof StructureType) {
            $encoded = '';

            foreach (array_values($type->elements()) as $position => $field) {
                $encoded .= self::encode($field, array_values(array_column($containers, $position)));
            }

            return $encoded;
        }

        $lengths = pack('P*', ...array_map(count(...), $containers));
        $items = array_merge(...array_map(array_values(...), $containers));

        /** @var ListType|MapType $type */
        return $type instanceof MapType
            ? $lengths
            . self::encode($type->key(), array_merge(...array_map(array_keys(...), $containers)))
            . self::encode($type->value(), $items)
            : $lengths . self::encode($type->element(), $items);
    }

    /** @return list<mixed> */
    private static function decodeValues(Type $type, Bytes $bytes, int $count): array
    {
        return match (ColumnKind::of($type)) {
            ColumnKind::Integer, ColumnKind::Date, ColumnKind::DateTime, ColumnKind::Time => $bytes->integers($count),
            ColumnKind::Float => $bytes->floats($count),
            ColumnKind::Boolean => array_map(
                static fn(string $byte): bool => $byte === '1',
                str_split($bytes->take($count)),
            ),
            ColumnKind::List, ColumnKind::Map, ColumnKind::Structure => self::decodeContainers($type, $bytes, $count),
            default => array_map($bytes->take(...), $bytes->integers($count)),
        };
    }

    /** @return list<array<array-key, mixed>> */
    private static function decodeContainers(Type $type, Bytes $bytes, int $count): array
    {
        $containers = [];

        if ($type instanceof StructureType) {
            $fields = array_map(static fn(Type $field): array => self::decode(
                $field,
                $bytes,
                $count,
            ), array_values($type->elements()));

            for ($row = 0; $row < $count; $row++) {
                $containers[] = array_column($fields, $row);
            }

            return $containers;
        }

        $lengths = $bytes->integers($count);
        $total = (int) array_sum($lengths);
        /** @var ?list<array-key> $keys */
        $keys = $type instanceof MapType ? self::decode($type->key(), $bytes, $total) : null;
        /** @var ListType|MapType $type */
        $items = self::decode($type instanceof MapType ? $type->value() : $type->element(), $bytes, $total);
        $start = 0;

        foreach ($lengths as $length) {
            $values = array_slice($items, $start, $length);
            $containers[] = $keys === null ? $values : array_combine(array_slice($keys, $start, $length), $values);
            $start += $length;
        }

        return $containers;
    }
}
