<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Sort;

use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Sort\SortColumn;

/**
 * Checks and prints the columns that a step orders rows by.
 *
 * @internal
 */
final class SortKeys
{
    /** @param list<SortColumn> $columns */
    public static function check(Schema $schema, array $columns, string $user = 'sortBy()'): void
    {
        foreach ($columns as $column) {
            TypeErrors::requireOrder($user, (new ColumnReference($column->column))->resolve($schema));
        }
    }

    /** @param list<SortColumn> $columns */
    public static function line(array $columns): string
    {
        return 'Sort by: '
        . implode(', ', array_map(static fn(SortColumn $column): string => $column->toString(), $columns));
    }
}
