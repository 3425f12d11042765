<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Rows;

/**
 * Estimates the bytes that rows take as PHP arrays.
 *
 * @internal
 */
final class Footprint
{
    private const SLOT = 16;

    /** A string's header, and what the allocator adds on average by rounding up. */
    private const STRING = 32;

    /** A list has room for eight values from the start. */
    private const ARRAY = 216;

    /** A keyed array's entry with its hash, at the usual half-full. */
    private const ENTRY = 80;

    public static function of(Rows $rows): int
    {
        $bytes = self::ARRAY;

        foreach ($rows->columnList() as $column) {
            $bytes += self::ARRAY + (self::SLOT * $rows->count()) + self::behindSlots($column);
        }

        return $bytes;
    }

    private static function behindSlots(Column $column): int
    {
        return match (ColumnKind::of($column->type())) {
            ColumnKind::Integer,
            ColumnKind::Float,
            ColumnKind::Boolean,
            ColumnKind::Date,
            ColumnKind::DateTime,
            ColumnKind::Time,
            ColumnKind::Null,
                => 0,
            default => self::contents($column->physicals()),
        };
    }

    /** @param array<array-key, mixed> $values */
    private static function contents(array $values): int
    {
        $bytes = 0;

        /** @var mixed $value */
        foreach ($values as $value) {
            if (\is_string($value)) {
                $bytes += self::STRING + \strlen($value);
            } elseif (\is_array($value)) {
                $bytes +=
                    self::ARRAY
                    + (\count($value) * (array_is_list($value) ? self::SLOT : self::ENTRY))
                    + self::contents($value);
            }
        }

        return $bytes;
    }
}
