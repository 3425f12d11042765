<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Sort;

use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\Kernels\StableSort;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Spill\Intake;
use Flow\ETL\Operators\Spill\Piles;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\BatchSize;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Sort\SortColumn;
use Generator;

/**
 * A stable sort within a budget. If the input is more than one load, each load is sorted and spilled as a run,
 * and neighbouring runs are merged, in several passes if there are many.
 *
 * @internal
 */
final class ExternalSort
{
    /** Lists of positions, and the hash table that PHP sorts. */
    public const BYTES_PER_ROW = 96;

    /** @param list<SortColumn> $columns */
    public function __construct(
        private readonly Schema $schema,
        private readonly array $columns,
        private readonly Budget $budget,
    ) {}

    /**
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows>
     */
    public function run(iterable $batches, Backend $backend): Generator
    {
        $intake = new Intake($batches, $this->schema, $this->budget, self::BYTES_PER_ROW);
        $sorted = $intake->fits() ? $this->sorted($intake->load(), Processor::BATCH_SIZE) : $this->spilled($intake);

        foreach (Batches::ofSize($sorted, new BatchSize(Processor::BATCH_SIZE), new PhpBackend()) as $rows) {
            yield $rows->adoptedBy($backend);
        }
    }

    /** @return Generator<int, Rows> */
    private function sorted(Rows $rows, int $size): Generator
    {
        foreach (array_chunk(StableSort::positions($rows, $this->columns), max(1, $size)) as $positions) {
            yield $rows->gather($positions);
        }
    }

    /** @return Generator<int, Rows> */
    private function spilled(Intake $intake): Generator
    {
        $runs = new Piles($this->budget);
        $longer = $runs;

        try {
            $size = $this->budget->batchSize;

            for ($run = 0; $intake->hasMore(); $run++) {
                $load = $intake->load();
                // A merge holds up to two batches of each run, which together must be no more than a load.
                // The last load is short only because the input ended.
                $size = $intake->hasMore() ? min($size, intdiv($load->count(), 2 * $this->budget->buckets)) : $size;
                $runs->addAll($run, $this->sorted($load, $size));
                unset($load);
            }

            while (count($runs->numbers()) > $this->budget->buckets) {
                $longer = new Piles($this->budget);

                foreach (array_chunk($runs->numbers(), $this->budget->buckets) as $run => $neighbours) {
                    $longer->addAll($run, Batches::ofSize(
                        $this->merged($runs, $neighbours),
                        max(1, $size),
                        new PhpBackend(),
                    ));
                }

                $runs->clear();
                $runs = $longer;
            }

            yield from $this->merged($runs, $runs->numbers());
        } finally {
            $runs->clear();
            $longer->clear();
        }
    }

    /**
     * @param list<int> $numbers
     * @return Generator<int, Rows>
     */
    private function merged(Piles $runs, array $numbers): Generator
    {
        return (new RunMerge($this->schema, $this->columns))->of(array_map($runs->read(...), $numbers));
    }
}
