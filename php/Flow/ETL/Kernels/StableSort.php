<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\ETL\Values\SortOrder;

/**
 * Sorts row positions by several columns. It makes one stable pass per column, from the last to the
 * first, so that PHP's own sort does all the comparing and no callback runs.
 *
 * @internal
 */
final class StableSort
{
    /**
     * @param list<SortColumn> $columns
     * @return list<int>
     */
    public static function positions(Rows $rows, array $columns): array
    {
        $positions = $rows->isEmpty() ? [] : range(0, $rows->count() - 1);

        foreach (array_reverse($columns) as $sort) {
            $column = $rows->column($sort->column);
            $positions = self::pass($positions, Ordering::sortable($column->type(), $column->physicals()), $sort);
        }

        return $positions;
    }

    /**
     * @param list<int> $positions
     * @param list<int|float|string|bool|null> $values
     * @return list<int>
     */
    private static function pass(array $positions, array $values, SortColumn $sort): array
    {
        $nulls = [];
        $nans = [];
        $ordinary = [];

        foreach ($positions as $position) {
            $value = $values[$position];

            if ($value === null) {
                $nulls[] = $position;
            } elseif (\is_float($value) && \is_nan($value)) {
                $nans[] = $position;
            } else {
                $ordinary[$position] = $value;
            }
        }

        $flags = is_string(current($ordinary)) ? SORT_STRING : SORT_REGULAR;

        if ($sort->order === SortOrder::ASC) {
            asort($ordinary, $flags);
            $sorted = [...array_keys($ordinary), ...$nans];
        } else {
            arsort($ordinary, $flags);
            $sorted = [...$nans, ...array_keys($ordinary)];
        }

        return $sort->nulls === NullsOrder::FIRST ? [...$nulls, ...$sorted] : [...$sorted, ...$nulls];
    }
}
