<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

use PDOStatement;

/** @internal */
final class PdoColumns
{
    /** @return array<array-key, array{string, int}> the type that SQLite's table declares or MySQL sends, and the scale */
    public static function of(PDOStatement $executed): array
    {
        $columns = [];

        for ($index = 0; $index < $executed->columnCount(); $index++) {
            /** @var array{name: string, native_type?: string, 'sqlite:decl_type'?: string, precision: int} $column */
            $column = $executed->getColumnMeta($index);
            $columns[$column['name']] = [
                $column['sqlite:decl_type'] ?? $column['native_type'] ?? '',
                $column['precision'],
            ];
        }

        return $columns;
    }
}
