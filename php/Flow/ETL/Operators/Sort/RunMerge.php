<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Sort;

use Flow\ETL\Kernels\StableSort;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Sort\SortColumn;
use Generator;

/**
 * Merges sorted runs many rows at a time, so that PHP's own sort does the comparing.
 *
 * The head of each run is in memory. No row on disk comes before the earliest of the heads' last rows, the bound.
 * So each round sorts the heads together and gives the rows up to the bound. Ties go to the earlier run.
 *
 * @internal
 */
final class RunMerge
{
    /** @param list<SortColumn> $columns */
    public function __construct(
        private readonly Schema $schema,
        private readonly array $columns,
    ) {}

    /**
     * @param list<Generator<int, Rows>> $runs in input order
     * @return Generator<int, Rows>
     */
    public function of(array $runs): Generator
    {
        $heads = array_fill(0, count($runs), $this->concat([]));

        while (($heads = $this->refilled($heads, $runs)) !== []) {
            [$bound, $starters] = $this->upToBound($heads);
            $rows = $this->concat($starters);
            $owners = [];
            $boundPosition = 0;

            foreach ($starters as $run => $head) {
                array_push($owners, ...array_fill(0, max(0, $head->count()), $run));
                $boundPosition = $run === $bound ? count($owners) - 1 : $boundPosition;
            }

            $order = StableSort::positions($rows, $this->columns);
            $order = array_slice($order, 0, (int) array_search($boundPosition, $order, true) + 1);

            foreach (array_count_values(array_intersect_key($owners, array_flip($order))) as $run => $given) {
                $heads[$run] = $heads[$run]->drop($given);
            }

            yield $rows->gather($order);
        }
    }

    /**
     * A short head would make an early bound and a round of few rows.
     *
     * @param array<int, Rows> $heads
     * @param list<Generator<int, Rows>> $runs
     * @return array<int, Rows> without the runs that are used up
     */
    private function refilled(array $heads, array $runs): array
    {
        foreach ($heads as $run => $head) {
            $next = $runs[$run]->current();

            if ($next !== null && $head->count() < $next->count()) {
                $heads[$run] = $this->concat([$head, $next]);
                $runs[$run]->next();
            } elseif ($head->isEmpty()) {
                unset($heads[$run]);
            }
        }

        return $heads;
    }

    /**
     * Leaves out the heads that start past the bound, which in input that is nearly sorted are nearly all.
     *
     * @param array<int, Rows> $heads
     * @return array{int, array<int, Rows>} the run that has the bound, and the heads that start no later than it
     */
    private function upToBound(array $heads): array
    {
        $runs = array_keys($heads);
        $ends = $this->concat(array_map(static fn(Rows $head): Rows => $head->gather([0, $head->count() - 1]), $heads));
        $started = [];
        $run = 0;

        foreach (StableSort::positions($ends, $this->columns) as $position) {
            $run = $runs[intdiv($position, 2)];

            if (isset($started[$run])) {
                break;
            }

            $started[$run] = true;
        }

        return [$run, array_intersect_key($heads, $started)];
    }

    /** @param array<int, Rows> $parts */
    private function concat(array $parts): Rows
    {
        return Rows::concat($this->schema, new PhpBackend(), ...array_values($parts));
    }
}
