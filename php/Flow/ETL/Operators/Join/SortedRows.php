<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

use Closure;
use Flow\ETL\Kernels\LeastTree;
use Flow\ETL\Kernels\Ranking;
use Flow\ETL\Values\Rows;

/**
 * Finds right rows by equal keys and up to two bounds. The rows of each key are sorted by the first bound, so those
 * that meet it come first. A tree picks out the ones among them that meet the second.
 *
 * @internal
 */
final class SortedRows
{
    /** @var array<array-key, int> by key, where its rows start */
    private array $starts = [];

    /** @var array<array-key, int> */
    private array $ends = [];

    /** @var list<int> by key, then by the first bound, then as they came; none with a null bound */
    private readonly array $rows;

    /** @var list<Ranking> for each bound */
    private readonly array $rankings;

    /** @var list<int> the rank of each of those rows in the first bound */
    private readonly array $firsts;

    private readonly ?LeastTree $seconds;

    public function __construct(
        private readonly Lookup $lookup,
        Rows $right,
    ) {
        [$keys, $rankings, $ranks] = [$lookup->keys->ofRight($right), [], []];

        foreach ($lookup->bounds as $bound) {
            $column = $right->columnAt($bound->right);
            $ranking = new Ranking($column->type(), $column->physicals());
            $rankings[] = $ranking;
            $ranks[] = $bound->ofRight($ranking->of($column->physicals()));
        }

        $order = $ranks[0] ?? array_fill(0, count($keys), 0);

        foreach ([$keys, ...$ranks] as $values) {
            $order = array_diff_key($order, array_flip(array_keys($values, null, true)));
        }

        asort($order);
        $this->rankings = $rankings;
        $this->rows = $this->byKey(array_keys($order), $keys);
        $this->firsts = array_map(static fn(int $row): int => (int) $order[$row], $this->rows);
        $this->seconds = isset($ranks[1])
            ? new LeastTree(array_map(static fn(int $row): int => (int) $ranks[1][$row], $this->rows))
            : null;
    }

    /**
     * @param bool $takesOne whether one right row is enough, which is then the last of those closest to an only bound
     * @return Closure(int): list<int> the right rows for a left one, in no particular order
     */
    public function search(Rows $left, bool $takesOne): Closure
    {
        [$keys, $limits] = [$this->lookup->keys->ofLeft($left), []];

        foreach ($this->lookup->bounds as $place => $bound) {
            $limits[] = $bound->ofLeft($this->rankings[$place]->of($left->columnAt($bound->left)->physicals()));
        }

        return function (int $row) use ($keys, $limits, $takesOne): array {
            [$key, $own] = [$keys[$row], array_column($limits, $row)];

            if ($key === null || !isset($this->starts[$key]) || in_array(null, $own, true)) {
                return [];
            }

            $start = $this->starts[$key];
            $end = $own === [] ? $this->ends[$key] : $this->endAt((int) $own[0], $start, $this->ends[$key]);

            if ($this->seconds === null) {
                $start = $takesOne ? max($start, $end - 1) : $start;

                return array_slice($this->rows, $start, $end - $start);
            }

            return array_map(
                fn(int $place): int => $this->rows[$place],
                $this->seconds->upTo((int) $own[1], $start, $end, $takesOne ? 1 : PHP_INT_MAX),
            );
        };
    }

    /**
     * @param list<int> $rows
     * @param list<int|string|null> $keys
     * @return list<int> with those of each key together, and otherwise in the same order
     */
    private function byKey(array $rows, array $keys): array
    {
        [$counts, $start, $grouped] = [[], 0, $rows];

        foreach ($rows as $row) {
            $counts[$keys[$row] ?? ''] = ($counts[$keys[$row] ?? ''] ?? 0) + 1;
        }

        foreach ($counts as $key => $count) {
            $this->starts[$key] = $start;
            $start += $count;
        }

        $this->ends = $this->starts;

        foreach ($rows as $row) {
            $grouped[$this->ends[$keys[$row] ?? '']++] = $row;
        }

        return array_values($grouped);
    }

    /** The place after the last rank that is within the limit. */
    private function endAt(int $limit, int $low, int $high): int
    {
        while ($low < $high) {
            $middle = ($low + $high) >> 1;

            if ($this->firsts[$middle] <= $limit) {
                $low = $middle + 1;
            } else {
                $high = $middle;
            }
        }

        return $low;
    }
}
