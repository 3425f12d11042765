<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

/**
 * Finds the values up to a limit in any range of a list, in time that goes by how many there are.
 *
 * @internal
 */
final class LeastTree
{
    /** @var array<int, int> the second half holds the values; any other node has the lesser of 2n and 2n + 1 */
    private readonly array $nodes;

    private readonly int $count;

    /** @param list<int> $values */
    public function __construct(array $values)
    {
        $this->count = count($values);
        $nodes = [...$values, ...$values];

        for ($node = $this->count - 1; $node > 0; $node--) {
            $nodes[$node] = min($nodes[2 * $node], $nodes[(2 * $node) + 1]);
        }

        $this->nodes = $nodes;
    }

    /** @return list<int> their places, in no particular order, and no more than `$most` */
    public function upTo(int $limit, int $start, int $end, int $most): array
    {
        [$open, $places] = [[], []];

        for ($low = $start + $this->count, $high = $end + $this->count; $low < $high; $low >>= 1, $high >>= 1) {
            if (($low & 1) === 1) {
                $open[] = $low++;
            }

            if (($high & 1) === 1) {
                $open[] = --$high;
            }
        }

        while (count($places) < $most && ($node = array_pop($open)) !== null) {
            if ($this->nodes[$node] > $limit) {
                continue;
            }

            if ($node >= $this->count) {
                $places[] = $node - $this->count;
            } else {
                array_push($open, 2 * $node, (2 * $node) + 1);
            }
        }

        return $places;
    }
}
