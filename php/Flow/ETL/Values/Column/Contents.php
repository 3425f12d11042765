<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Values\Arrow\Nodes;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;

/**
 * About what the texts, lists, maps and structures of columns take in PHP. Both backends give the same number.
 *
 * @internal
 */
final class Contents
{
    public const ARRAY_BYTES = 256;
    public const MEMBER_BYTES = 48;

    /** @param list<Column> $columns */
    public static function bytes(array $columns, int $offset, int $length): int
    {
        $bytes = 0;

        foreach ($columns as $column) {
            $bytes += $column instanceof RustColumn
                ? $column->native->contentBytes($offset, $length, self::ARRAY_BYTES, self::MEMBER_BYTES)
                : self::of($column->type(), \array_slice($column->physicals(), $offset, $length));
        }

        return $bytes;
    }

    /** @param array<array-key, mixed> $values physicals */
    private static function of(Type $type, array $values): int
    {
        $kind = ColumnKind::of($type);

        if ($kind->isNested()) {
            /** @var list<array<array-key, mixed>> $arrays */
            $arrays = array_values(array_diff_key($values, array_flip(array_keys($values, null, true))));

            return self::ofArrays($kind, Nodes::children($type), $arrays);
        }

        $bytes = 0;

        /** @var int|string|null $value PHP has turned a map's key such as "7" into an integer */
        foreach (Nodes::isText($kind) || $kind === ColumnKind::Uuid ? $values : [] as $value) {
            $bytes += \strlen((string) $value);
        }

        return $bytes;
    }

    /**
     * @param list<Type> $types of the children
     * @param list<array<array-key, mixed>> $arrays
     */
    private static function ofArrays(ColumnKind $kind, array $types, array $arrays): int
    {
        $children = match ($kind) {
            ColumnKind::List => [array_merge(...$arrays)],
            ColumnKind::Map => [
                array_merge(...array_map(array_keys(...), $arrays)),
                array_merge(...array_map(array_values(...), $arrays)),
            ],
            default => array_map(static fn(int $field): array => array_column($arrays, $field), array_keys($types)),
        };
        $bytes = self::ARRAY_BYTES * count($arrays);

        foreach ($kind === ColumnKind::Map ? Nodes::children($types[0]) : $types as $index => $type) {
            $bytes += (self::MEMBER_BYTES * count($children[$index])) + self::of($type, $children[$index]);
        }

        return $bytes;
    }
}
