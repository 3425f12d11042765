<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet\IO\Schema;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Format\Unwritable;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Parquet\ParquetFile\Schema as ParquetSchema;
use Flow\Parquet\ParquetFile\Schema\Column;
use Flow\Parquet\ParquetFile\Schema\LogicalType;
use Flow\Parquet\ParquetFile\Schema\PhysicalType;
use Flow\Parquet\ParquetFile\Schema\Repetition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Types;

/**
 * What the engine writes for a schema. Its twin is src/formats/parquet/encode.rs.
 *
 * @internal
 */
final class ToParquet
{
    public static function schema(Schema $schema): ParquetSchema
    {
        $problem = Unwritable::reason($schema);

        if ($problem !== null) {
            throw new InvalidArgumentException("Parquet cannot hold this schema: {$problem}.");
        }

        return ParquetSchema::with(...array_map(static fn(Definition $column): Column => self::column(
            $column->name(),
            $column->isNullable() ? Types::optional($column->type()) : $column->type(),
        ), $schema->all()));
    }

    private static function column(int|string $name, Type $type): Column
    {
        $name = (string) $name;
        $repetition = Types::isNullable($type) ? Repetition::OPTIONAL : Repetition::REQUIRED;
        $bare = Types::bare($type);

        return match (true) {
            $bare instanceof DecimalType => Column::decimal($name, $bare->precision, $bare->scale, $repetition),
            $bare instanceof ListType => Column::list($name, self::column('element', $bare->element()), $repetition),
            $bare instanceof MapType => Column::map(
                $name,
                self::column('key', $bare->key()),
                self::column('value', $bare->value()),
                $repetition,
            ),
            $bare instanceof StructureType => Column::struct(
                $name,
                array_values(array_map(self::column(...), array_keys($bare->elements()), $bare->elements())),
                $repetition,
            ),
            $bare === TimeType::duration() => Column::flat($name, PhysicalType::INT64, null, $repetition),
            default => self::flat($name, ColumnKind::of($bare), $repetition),
        };
    }

    private static function flat(string $name, ColumnKind $kind, Repetition $repetition): Column
    {
        [$physical, $logical] = match ($kind) {
            ColumnKind::Boolean => [PhysicalType::BOOLEAN, null],
            ColumnKind::Integer => [PhysicalType::INT64, null],
            ColumnKind::Float => [PhysicalType::DOUBLE, null],
            ColumnKind::Binary => [PhysicalType::BYTE_ARRAY, null],
            ColumnKind::Json => [PhysicalType::BYTE_ARRAY, LogicalType::JSON],
            ColumnKind::Uuid => [PhysicalType::FIXED_LEN_BYTE_ARRAY, LogicalType::UUID],
            ColumnKind::Date => [PhysicalType::INT32, LogicalType::DATE],
            ColumnKind::Time => [PhysicalType::INT64, LogicalType::TIME],
            ColumnKind::DateTime => [PhysicalType::INT64, LogicalType::TIMESTAMP],
            default => [PhysicalType::BYTE_ARRAY, LogicalType::STRING],
        };

        return Column::flat($name, $physical, $logical, $repetition);
    }
}
