<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Processor;

use Flow\ETL\Kernels\StableSort;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\SchemaKeepingStep;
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
    ) {
        parent::__construct($schema);
        SortKeys::check($schema, $columns);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        $held = [];
        $newer = 0;

        foreach ($batches as $rows) {
            $held[] = $rows;
            $newer += $rows->count();

            if ($newer > max($this->limit, self::FEWEST_ROWS_PER_TRIM)) {
                $held = [$this->best($held, $backend)];
                $newer = 0;
            }
        }

        foreach ($this->best($held, $backend)->chunks(self::BATCH_SIZE) as $chunk) {
            yield $chunk;
        }
    }

    public function label(): string
    {
        return 'Processor: TopNProcessor';
    }

    public function details(): array
    {
        return ["Top: {$this->limit}", SortKeys::line($this->columns)];
    }

    /** @param list<Rows> $batches */
    private function best(array $batches, Backend $backend): Rows
    {
        $rows = Rows::concat($this->schema, $backend, ...$batches);

        return $rows->gather(array_slice(StableSort::positions($rows, $this->columns), 0, $this->limit));
    }
}
