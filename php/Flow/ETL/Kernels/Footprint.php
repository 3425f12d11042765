<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;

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
            $bytes += self::ARRAY + (self::SLOT * $rows->count());
            $bytes += self::isFixed($column->type()) ? 0 : self::contents($column->physicals());
        }

        return $bytes;
    }

    /** Goes by the first, the middle and the last value, of which there must be one. */
    public static function ofTypicalValue(Column $column): int
    {
        $last = $column->count() - 1;

        return self::SLOT + intdiv(self::contents([$column->at(0), $column->at($last >> 1), $column->at($last)]), 3);
    }

    /** Whether a value takes nothing but its slot. */
    public static function isFixed(Type $type): bool
    {
        return match (ColumnKind::of($type)) {
            ColumnKind::Integer,
            ColumnKind::Float,
            ColumnKind::Boolean,
            ColumnKind::Date,
            ColumnKind::DateTime,
            ColumnKind::Time,
            ColumnKind::Null,
                => true,
            default => false,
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
