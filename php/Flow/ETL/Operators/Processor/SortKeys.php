<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Processor;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Kernels\Ordering;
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
            $bound = (new ColumnReference($column->column))->resolve($schema);

            if (!Ordering::exists(Expressions::type($bound))) {
                throw TypeErrors::operand($user, 'values that have an order', $bound);
            }
        }
    }

    /** @param list<SortColumn> $columns */
    public static function line(array $columns): string
    {
        return 'Sort by: '
        . implode(', ', array_map(static fn(SortColumn $column): string => $column->toString(), $columns));
    }
}
