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

    /**
     * @param list<mixed> $values
     * @return list<mixed> as `shifted()`, counting only the other rows that have a value
     */
    public static function shiftedPastNulls(Layout $layout, array $values, int $distance, mixed $default): array
    {
        $shifted = [];

        foreach ($layout->partitions() as $first => $after) {
            $own = array_slice($values, $first, $after - $first);
            $present = array_values(array_filter($own, static fn(mixed $value): bool => $value !== null));
            $before = 0;

            foreach (array_keys($own) as $row) {
                $through = $before + (int) ($own[$row] !== null);
                $shifted[] = match (true) {
                    $distance === 0 => $own[$row],
                    abs($distance) > count($present) => $default,
                    default => $present[$distance < 0 ? $before + $distance : $through + $distance - 1] ?? $default,
                };
                $before = $through;
            }
        }

        return $shifted;
    }
}
