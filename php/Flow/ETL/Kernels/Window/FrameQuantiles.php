<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Window;

use Flow\ETL\Kernels\Interpolation;

/**
 * A quantile of each frame. The numbers are ranked once, and a Fenwick tree counts the ranks that are in the frame.
 *
 * @internal
 */
final class FrameQuantiles
{
    /** @var list<int|float|string|null> */
    private readonly array $numbers;

    /** @var list<int> the rows that have a number, from the smallest on */
    private readonly array $order;

    /** @var array<int, int> */
    private readonly array $ranks;

    /** @var array<int, int> */
    private array $tree;

    private int $count = 0;

    /** @param list<mixed> $numbers */
    public function __construct(
        private readonly Interpolation $interpolation,
        array $numbers,
    ) {
        /** @var list<int|float|string|null> $numbers */
        $this->numbers = $numbers;
        $this->order = $interpolation->order($this->numbers);
        $this->ranks = array_flip($this->order);
        $this->tree = array_fill(0, count($this->order) + 1, 0);
    }

    /**
     * @param list<int> $starts
     * @param list<int> $ends
     * @return list<float|string|null>
     */
    public function of(array $starts, array $ends): array
    {
        [$from, $to, $result, $results] = [0, 0, null, []];

        foreach ($starts as $row => $start) {
            $end = max($start, $ends[$row]);

            if ($start !== $from || $end !== $to) {
                $this->add(-1, $from, min($to, $start));
                $this->add(-1, max($from, $end), $to);
                $this->add(1, $start, min($end, $from));
                $this->add(1, max($start, $to), $end);
                [$from, $to] = [$start, $end];
                $result = $this->count > 0 ? $this->interpolation->among($this->count, $this->nth(...)) : null;
            }

            $results[] = $result;
        }

        return $results;
    }

    private function add(int $change, int $from, int $to): void
    {
        for ($row = $from; $row < $to; $row++) {
            if (!isset($this->ranks[$row])) {
                continue;
            }

            $this->count += $change;

            for ($node = $this->ranks[$row] + 1; isset($this->tree[$node]); $node += $node & -$node) {
                $this->tree[$node] += $change;
            }
        }
    }

    private function nth(int $below): int|float|string|null
    {
        $rank = 0;

        for ($step = 1 << strlen(decbin(count($this->order))); $step > 0; $step >>= 1) {
            if (($this->tree[$rank + $step] ?? PHP_INT_MAX) <= $below) {
                $rank += $step;
                $below -= $this->tree[$rank];
            }
        }

        return $this->numbers[$this->order[$rank]];
    }
}
