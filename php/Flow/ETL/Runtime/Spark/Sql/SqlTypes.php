<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * The type that holds a column's physical values in Spark. A file that Spark wrote would not know a UUID, a time or JSON for one.
 *
 * @internal
 */
final class SqlTypes
{
    /** @throws Unsendable */
    public static function of(Type $type): string
    {
        $type = Types::bare($type);

        return match (true) {
            $type instanceof DecimalType => "DECIMAL({$type->precision},{$type->scale})",
            $type instanceof ListType => 'ARRAY<' . self::of($type->element()) . '>',
            $type instanceof StructureType && $type->elements() !== [] => 'STRUCT<'
                . implode(', ', array_map(
                    static fn(int|string $name, Type $field): string => (
                        Identifier::quote((string) $name) . ': ' . self::of($field)
                    ),
                    array_keys($type->elements()),
                    $type->elements(),
                ))
                . '>',
            default => match (ColumnKind::of($type)) {
                ColumnKind::Integer, ColumnKind::Time => 'BIGINT',
                ColumnKind::Float => 'DOUBLE',
                ColumnKind::Boolean => 'BOOLEAN',
                ColumnKind::String, ColumnKind::Json, ColumnKind::Enum, ColumnKind::Zone => 'STRING',
                ColumnKind::Binary, ColumnKind::Uuid => 'BINARY',
                ColumnKind::Date => 'DATE',
                ColumnKind::DateTime => 'TIMESTAMP',
                ColumnKind::Null => 'VOID',
                default => throw new Unsendable('Spark has no type for ' . ColumnKind::of($type)->value),
            },
        };
    }
}
