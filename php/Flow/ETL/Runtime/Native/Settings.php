<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\Operators\Join\JoinKeys;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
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
    /**
     * @param list<int> $columns
     *
     * @return list<int> the same columns
     *
     * @throws NoKernel
     */
    public static function keys(Schema $schema, array $columns): array
    {
        foreach ($columns as $column) {
            if (ColumnKind::of($schema->all()[$column]->type())->isNested()) {
                throw new NoKernel('nested values as keys have no native kernel');
            }
        }

        return $columns;
    }

    /**
     * @return !Shape::JoinKeys
     *
     * @throws NoKernel
     */
    public static function joinKeys(Schema $left, JoinKeys $keys): array
    {
        return ['left' => self::keys($left, $keys->left), 'right' => $keys->right, 'null_safe' => $keys->nullSafe];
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
