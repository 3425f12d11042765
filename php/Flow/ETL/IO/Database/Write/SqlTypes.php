<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Write;

use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;

/**
 * The type of a new column that holds every value of ours.
 *
 * @internal
 */
final class SqlTypes
{
    /** @param ?int $length of a key, which MySQL must know */
    public static function of(Type $type, Engine $engine, ?int $length = null): string
    {
        if ($type instanceof DecimalType) {
            return "DECIMAL({$type->precision}, {$type->scale})";
        }

        // SQLite keeps text as it is only where the type's name has TEXT in it.
        [$sqlite, $postgres, $mysql] = match (ColumnKind::of($type)) {
            ColumnKind::Integer => ['BIGINT', 'INT8', 'BIGINT'],
            ColumnKind::Float => ['REAL', 'FLOAT8', 'DOUBLE'],
            ColumnKind::Boolean => ['BOOLEAN', 'BOOL', 'BOOLEAN'],
            ColumnKind::Binary => ['BLOB', 'BYTEA', $length === null ? 'LONGBLOB' : "VARBINARY({$length})"],
            ColumnKind::Date => ['DATE', 'DATE', 'DATE'],
            ColumnKind::DateTime => ['DATETIME', 'TIMESTAMPTZ', 'DATETIME(6)'],
            ColumnKind::Time => ['TIME', 'INTERVAL', 'TIME(6)'],
            ColumnKind::Uuid => ['UUID TEXT', 'UUID', 'CHAR(36)'],
            ColumnKind::Json, ColumnKind::List, ColumnKind::Map, ColumnKind::Structure => ['JSON TEXT', 'JSON', 'JSON'],
            default => ['TEXT', 'TEXT', $length === null ? 'LONGTEXT' : "VARCHAR({$length})"],
        };

        return match ($engine) {
            Engine::Sqlite => $sqlite,
            Engine::MySql => $mysql,
            default => $postgres,
        };
    }
}
