<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Window;

/**
 * The rows of its partition that each row aggregates.
 *
 * @internal
 */
final class Frame
{
    /**
     * @param ?int $start in rows from the current one, negative before it; null for the partition's first row
     * @param ?int $end likewise, and included; null for the partition's last row
     * @param bool $throughTies the frame ends with the last row that ties with the current one instead
     */
    public function __construct(
        public readonly ?int $start,
        public readonly ?int $end,
        public readonly bool $throughTies = false,
    ) {}

    /** @return list<int> for each row, the first row of its frame */
    public function starts(Layout $layout): array
    {
        $starts = [];

        foreach ($layout->partitions() as $first => $after) {
            for ($row = $first; $row < $after; $row++) {
                $starts[] = $this->start === null
                    ? $first
                    : $row + max($first - $row, min($this->start, $after - $row));
            }
        }

        return $starts;
    }

    /** @return list<int> for each row, the first row after its frame */
    public function ends(Layout $layout): array
    {
        $ends = [];

        foreach ($this->throughTies ? $layout->ties() : $layout->partitions() as $first => $after) {
            for ($row = $first; $row < $after; $row++) {
                $ends[] = $this->end === null
                    ? $after
                    : $row + 1 + max($first - $row - 1, min($this->end, $after - $row - 1));
            }
        }

        return $ends;
    }
}
