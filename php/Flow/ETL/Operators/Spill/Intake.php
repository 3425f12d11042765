<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Spill;

use Flow\ETL\Kernels\Footprint;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Cuts a stream of batches into loads: as many rows as a budget lets a step hold, and at least one batch.
 *
 * @internal
 */
final class Intake
{
    /** @var Generator<int, Rows> */
    private readonly Generator $batches;

    /** @var list<Rows> taken from the stream, and not yet handed out */
    private array $held = [];

    /**
     * @param iterable<Rows> $batches
     * @param int $bytesPerRow what the step needs to work on a row, beside the row itself
     */
    public function __construct(
        iterable $batches,
        private readonly Schema $schema,
        private readonly Budget $budget,
        private readonly int $bytesPerRow,
    ) {
        $this->batches = self::cut($batches, $budget->batchSize);
    }

    /** Whether the next load is all that is left. */
    public function fits(): bool
    {
        if ($this->held === []) {
            $this->fill();
        }

        return !$this->batches->valid();
    }

    /** The next load, which is empty once the stream has ended. */
    public function load(): Rows
    {
        if ($this->held === []) {
            $this->fill();
        }

        [$held, $this->held] = [$this->held, []];

        return Rows::concat($this->schema, new PhpBackend(), ...$held);
    }

    public function hasMore(): bool
    {
        return $this->held !== [] || $this->batches->valid();
    }

    private function fill(): void
    {
        $bytes = 0;

        do {
            $rows = $this->batches->current();

            if ($rows === null) {
                return;
            }

            $this->held[] = $rows;
            $bytes += Footprint::of($rows) + ($this->bytesPerRow * $rows->count());
            $this->batches->next();
        } while (!$this->budget->isFilledBy($bytes));
    }

    /**
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows> with PHP columns, never empty, and no larger than the size
     */
    public static function cut(iterable $batches, int $size): Generator
    {
        foreach ($batches as $rows) {
            foreach ($rows->chunks($size) as $chunk) {
                yield $chunk->adoptedBy(new PhpBackend());
            }
        }
    }
}
