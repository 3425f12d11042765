<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Flow\ETL\Values\Rows;

/**
 * Gives each row one PHP array key for several of its columns.
 *
 * @internal
 */
final class RowKeys
{
    /**
     * Null is a value like any other, as in a group.
     *
     * @param list<int> $columns
     * @return list<string>
     */
    public static function grouping(Rows $rows, array $columns): array
    {
        $keys = array_fill(0, max(0, $rows->count()), '');

        foreach ($columns as $index) {
            foreach (self::column($rows, $index) as $row => $part) {
                // The length keeps ("a", "bc") apart from ("ab", "c").
                $keys[$row] .= $part === null ? '-' : \strlen((string) $part) . ":{$part}";
            }
        }

        return $keys;
    }

    /**
     * @param list<int> $columns
     * @param list<int> $nullSafe the places among them where null is a value like any other
     * @return list<int|string|null> null for a row with a null in any other, which matches nothing in a join
     */
    public static function matching(Rows $rows, array $columns, array $nullSafe = []): array
    {
        if (count($columns) === 1 && $nullSafe === []) {
            return self::column($rows, $columns[0]);
        }

        $keys = self::grouping($rows, $columns);

        foreach (array_diff_key($columns, array_flip($nullSafe)) as $index) {
            foreach (array_keys($rows->columnAt($index)->physicals(), null, true) as $row) {
                $keys[$row] = null;
            }
        }

        return $keys;
    }

    /** @return list<int|string|null> */
    private static function column(Rows $rows, int $index): array
    {
        return Keys::of($rows->columnAt($index)->type(), $rows->columnAt($index)->physicals());
    }
}
