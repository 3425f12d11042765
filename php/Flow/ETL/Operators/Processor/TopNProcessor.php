<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Processor;

use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\Kernels\Footprint;
use Flow\ETL\Kernels\StableSort;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Operators\Sort\ExternalSort;
use Flow\ETL\Operators\Sort\SortKeys;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Sort\SortColumn;
use Generator;

/**
 * The first rows of a sort. It holds the best rows so far, ahead of newer ones so that ties keep their
 * order, and sorts and trims them whenever enough newer ones have come.
 *
 * @internal
 */
final class TopNProcessor extends SchemaKeepingStep implements Processor
{
    /** Keeps a small limit from causing a sort for every few rows. */
    private const FEWEST_ROWS_PER_TRIM = 4096;

    /** @param list<SortColumn> $columns */
    public function __construct(
        Schema $schema,
        public readonly array $columns,
        public readonly int $limit,
        public readonly Budget $budget,
    ) {
        parent::__construct($schema);
        SortKeys::check($schema, $columns);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        $sorted = (new ExternalSort($this->schema, $this->columns, $this->budget))->run(
            $this->candidates($batches, $backend),
            $backend,
        );

        yield from Batches::window($sorted, 0, $this->limit);
    }

    public function label(): string
    {
        return 'Processor: TopNProcessor';
    }

    public function details(): array
    {
        return ["Top: {$this->limit}", SortKeys::line($this->columns)];
    }

    /**
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows> the best rows, or all that are left once even the best outgrow the budget
     */
    private function candidates(iterable $batches, Backend $backend): Generator
    {
        $held = [];
        $newer = 0;
        $bytes = 0;
        $isFull = false;

        foreach ($batches as $rows) {
            $held[] = $rows;
            $newer += $rows->count();
            $bytes += self::bytes($rows);
            $isFilled = $this->budget->isFilledBy($bytes);

            if (!$isFull && $newer > ($isFilled ? $this->limit : max($this->limit, self::FEWEST_ROWS_PER_TRIM))) {
                $held = [$this->best($held, $backend)];
                $newer = 0;
                $bytes = self::bytes($held[0]);
            } elseif ($isFull || $isFilled) {
                $isFull = true;

                yield from $held;

                $held = [];
            }
        }

        yield $this->best($held, $backend);
    }

    private static function bytes(Rows $rows): int
    {
        return Footprint::of($rows) + (ExternalSort::BYTES_PER_ROW * $rows->count());
    }

    /** @param list<Rows> $batches */
    private function best(array $batches, Backend $backend): Rows
    {
        $rows = Rows::concat($this->schema, $backend, ...$batches);

        return $rows->gather(array_slice(StableSort::positions($rows, $this->columns), 0, $this->limit));
    }
}
