<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Kernels\StableSort;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Values\NullsOrder;

/**
 * Runs a frame once to find the values of its pivot column.
 *
 * @internal
 */
final class PivotDiscovery
{
    public static function run(LogicalPlan $plan, Config $config, string $column, int $maxValues): PivotValues
    {
        $found = (new DataFrame(Rehearsal::ofPivot($plan, $config), $config))
            ->groupBy($column)
            ->aggregate()
            ->fetch($maxValues === PHP_INT_MAX ? null : $maxValues + 1);

        $label = (new ColumnReference($column))->resolve($found->schema());

        if (!Ordering::exists(Expressions::type($label))) {
            throw TypeErrors::operand('pivot()', 'values that have an order', $label);
        }

        // Not sortBy(), which refuses numbers kept as text: only the order of the columns is at stake.
        return (
            $found->count() <= $maxValues
                ? PivotValues::found(
                    $found->columnAt(0)->take(StableSort::positions($found, [$label->asc(NullsOrder::LAST)])),
                )
                : throw new InvalidArgumentException(
                    "Column \"{$column}\" has more than {$maxValues} values to pivot on. Raise the maximum of discover_pivot_values(), or name the values with pivot_values().",
                )
        );
    }
}
