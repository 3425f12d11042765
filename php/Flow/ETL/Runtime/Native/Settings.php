<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\Operators\Join\JoinKeys;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\ETL\Values\SortOrder;
use Flow\Native\Shape;

/**
 * Settings that several native steps have.
 *
 * @internal
 */
final class Settings
{
    /** @return !Shape::JoinKeys */
    public static function joinKeys(JoinKeys $keys): array
    {
        return ['left' => $keys->left, 'right' => $keys->right, 'null_safe' => $keys->nullSafe];
    }

    /**
     * @param list<SortColumn> $columns
     *
     * @return list<!Shape::SortKey>
     */
    public static function order(Schema $schema, array $columns): array
    {
        return array_map(static fn(SortColumn $column): array => [
            'column' => $schema->indexOf($column->column),
            'descending' => $column->order === SortOrder::DESC,
            'nulls_first' => $column->nulls === NullsOrder::FIRST,
        ], $columns);
    }

    /**
     * @return !Shape::Spilling
     *
     * @throws NoKernel
     */
    public static function spilling(Budget $budget): array
    {
        if ($budget->storage !== null) {
            throw new NoKernel('it spills to a storage() that PHP code provides');
        }

        return [
            'enabled' => $budget->bytes !== Budget::UNLIMITED,
            'memory_bytes' => $budget->limit,
            'buckets' => $budget->buckets,
        ];
    }
}
