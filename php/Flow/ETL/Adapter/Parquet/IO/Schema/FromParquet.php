<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet\IO\Schema;

use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Parquet\ParquetFile\Schema as ParquetSchema;
use Flow\Parquet\ParquetFile\Schema\Column;
use Flow\Parquet\ParquetFile\Schema\LogicalType;
use Flow\Parquet\ParquetFile\Schema\PhysicalType;
use Flow\Parquet\ParquetFile\Schema\Repetition;
use Flow\Types\Exception\InvalidArgumentException as TypeException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureElement;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/**
 * What the engine reads from such a file. Its twin is src/formats/parquet/file_types.rs.
 *
 * @internal
 */
final class FromParquet
{
    public static function schema(ParquetSchema $schema): Schema
    {
        return new Schema(...array_map(self::definition(...), $schema->columns()));
    }

    private static function definition(Column $column): Definition
    {
        try {
            return new Definition($column->name(), self::type($column));
        } catch (TypeException $cause) {
            throw new SchemaMismatchException(
                "No column type holds the Parquet column \"{$column->name()}\". {$cause->getMessage()} Change it, or leave it out.",
                previous: $cause,
            );
        }
    }

    private static function type(Column $column): Type
    {
        $children = $column->children();
        $type = match ($column->logicalType()) {
            LogicalType::STRING, LogicalType::ENUM => new StringType(),
            LogicalType::JSON => new JsonType(),
            LogicalType::UUID => new UuidType(),
            LogicalType::DECIMAL => new DecimalType((int) $column->precision(), (int) $column->scale()),
            LogicalType::UNSIGNED => $column->type() === PhysicalType::INT64
                ? new DecimalType(20, 0)
                : new IntegerType(),
            LogicalType::DATE => new DateType(),
            LogicalType::TIME => new TimeType(),
            LogicalType::TIMESTAMP => new DateTimeType(),
            LogicalType::LIST => new ListType(self::type($children[0])),
            LogicalType::MAP => new MapType(self::key($children[0]), self::type($children[1])),
            null => self::unannotated($column),
        };

        return $column->repetition() === Repetition::OPTIONAL ? Types::optional($type) : $type;
    }

    private static function unannotated(Column $column): Type
    {
        return match ($column->type()) {
            PhysicalType::BOOLEAN => new BooleanType(),
            PhysicalType::INT32, PhysicalType::INT64 => new IntegerType(),
            PhysicalType::INT96 => new DateTimeType(),
            PhysicalType::FLOAT, PhysicalType::DOUBLE => new FloatType(),
            PhysicalType::BYTE_ARRAY, PhysicalType::FIXED_LEN_BYTE_ARRAY => new BinaryType(),
            null => new StructureType(array_map(
                static fn(Column $field): StructureElement => new StructureElement($field->name(), self::type($field)),
                $column->children(),
            )),
        };
    }

    private static function key(Column $key): Type
    {
        $type = Types::bare(self::type($key));

        return $type instanceof BinaryType ? new StringType() : $type;
    }
}
