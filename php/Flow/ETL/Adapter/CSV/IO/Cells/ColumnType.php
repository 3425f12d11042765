<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/** @internal Chooses the narrowest type that holds every kind of cell in a column without loss. */
final class ColumnType
{
    /** @param list<string> $kinds values of CellKind */
    public static function choose(array $kinds, SchemaInference $inference): Type
    {
        $fits = static fn(ColumnKind $type, CellKind ...$held): bool => (
            array_diff($kinds, array_column($held, 'value')) === []
            && $inference->allows($type)
        );

        return match (true) {
            $kinds === [] => new StringType(),
            $fits(ColumnKind::Integer, CellKind::Integer, CellKind::WideInteger) => new IntegerType(),
            $fits(ColumnKind::Float, CellKind::Integer, CellKind::Float) => new FloatType(),
            $fits(ColumnKind::Boolean, CellKind::Boolean) => new BooleanType(),
            $fits(ColumnKind::Date, CellKind::Date) => new DateType(),
            $fits(ColumnKind::DateTime, CellKind::Date, CellKind::DateTime) => new DateTimeType(),
            $fits(ColumnKind::Uuid, CellKind::Uuid) => new UuidType(),
            $fits(ColumnKind::Json, CellKind::Json) => new JsonType(),
            default => new StringType(),
        };
    }
}
