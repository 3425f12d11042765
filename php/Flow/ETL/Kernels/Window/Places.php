<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Window;

/**
 * The window functions that depend on a row's place in its partition, and not on a frame.
 *
 * @internal
 */
final class Places
{
    /** @return list<int> */
    public static function rowNumbers(Layout $layout): array
    {
        $numbers = [];

        foreach ($layout->partitions() as $first => $after) {
            for ($row = $first; $row < $after; $row++) {
                $numbers[] = $row - $first + 1;
            }
        }

        return $numbers;
    }

    /**
     * @param bool $dense ties leave no gap after them
     * @return list<int>
     */
    public static function ranks(Layout $layout, bool $dense): array
    {
        $partitions = $layout->partitions();
        $ranks = [];
        $rank = 1;

        foreach ($layout->ties() as $first => $after) {
            $rank = isset($partitions[$first]) ? 1 : $rank;

            for ($row = $first; $row < $after; $row++) {
                $ranks[] = $rank;
            }

            $rank += $dense ? 1 : $after - $first;
        }

        return $ranks;
    }

    /**
     * @param list<mixed> $values
     * @return list<mixed> the value `$distance` rows on, or the default where the partition has no such row
     */
    public static function shifted(Layout $layout, array $values, int $distance, mixed $default): array
    {
        $shifted = [];

        foreach ($layout->partitions() as $first => $after) {
            for ($row = $first; $row < $after; $row++) {
                $shifted[] =
                    $distance >= ($first - $row) && $distance < ($after - $row) ? $values[$row + $distance] : $default;
            }
        }

        return $shifted;
    }
}
