<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Spill;

use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\Kernels\Footprint;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\BatchSize;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Hands a step its input in loads that fit the budget, with all rows of a key in one load and in input order.
 * An input that fits is one load, and nothing is spilled.
 *
 * @internal
 */
final class KeyedLoads
{
    /** What a step typically needs to number a row's key and to gather the row. */
    public const BYTES_PER_ROW = 160;

    /** @param list<int> $keys */
    public function __construct(
        private readonly Schema $schema,
        private readonly array $keys,
        private readonly Budget $budget,
        private readonly int $bytesPerRow = self::BYTES_PER_ROW,
    ) {}

    /**
     * For a step that needs all rows of a key at once. The loads have PHP columns and are never empty.
     *
     * @param iterable<Rows> $batches
     * @param string $what the subject of the error if a key is too large, such as "The rows of one repartition() key"
     * @return Generator<int, Rows>
     */
    public function whole(iterable $batches, string $what): Generator
    {
        foreach ($this->of($batches) as $load) {
            yield $load instanceof Rows ? $load : $this->collect($load, $what);
        }
    }

    /**
     * A key that is too large for a load comes alone, as a stream, which is valid until the next load is asked for.
     *
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows|Generator<int, Rows>>
     */
    public function of(iterable $batches, int $depth = 0): Generator
    {
        $intake = new Intake($batches, $this->schema, $this->budget, $this->bytesPerRow);

        if ($intake->fits()) {
            if ($intake->hasMore()) {
                yield $intake->load();
            }

            return;
        }

        $buckets = new Buckets($this->keys, $this->budget, $depth);

        try {
            $buckets->fill($intake);

            foreach ($buckets->piles->numbers() as $pile) {
                $rows = $buckets->piles->read($pile);

                foreach ($buckets->canSplit($pile) ? $this->of($rows, $depth + 1) : [$rows] as $load) {
                    yield $load;
                }
            }
        } finally {
            $buckets->piles->clear();
        }
    }

    /** @param Generator<int, Rows> $batches */
    private function collect(Generator $batches, string $what): Rows
    {
        $held = [];
        $bytes = 0;

        // Each batch has a cost of its own, which the short ones of a spill would multiply.
        foreach (Batches::ofSize($batches, new BatchSize(Processor::BATCH_SIZE), new PhpBackend()) as $rows) {
            $held[] = $rows;
            $bytes += Footprint::of($rows) + ($this->bytesPerRow * $rows->count());
            $this->budget->requireRoom($bytes, $what);
        }

        return Rows::concat($this->schema, new PhpBackend(), ...$held);
    }
}
