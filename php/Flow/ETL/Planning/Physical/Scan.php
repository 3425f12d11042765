<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;
use Throwable;

/** @internal */
final class Scan
{
    /**
     * @param Schema $schema of the rows that it gives, so without the columns that the criteria leave out
     * @param list<string> $details the criteria as `explain()` prints them
     */
    public function __construct(
        public readonly Extractor $extractor,
        public readonly Criteria $criteria,
        public readonly Schema $schema,
        public readonly array $details,
    ) {}

    public function output(): Schema
    {
        return $this->schema;
    }

    public function label(): string
    {
        return 'Extractor: ' . Expressions::shortName($this->extractor);
    }

    /**
     * Reads through the extractor's PHP interface. Every batch has rows and fits the schema.
     *
     * @return Generator<int, Rows>
     */
    public function run(Backend $backend): Generator
    {
        $batches = $this->extractor->extract($backend, $this->criteria);

        try {
            /** @var mixed $batch */
            foreach ($batches as $batch) {
                $rows = $this->checked($batch, $backend);

                if (!$rows->isEmpty()) {
                    yield $rows;
                }
            }
        } finally {
            if ($batches->valid()) {
                self::stop($batches);
            }
        }
    }

    /** @param Generator<int, Rows, ?Signal, void> $batches */
    private static function stop(Generator $batches): void
    {
        try {
            $batches->send(Signal::STOP);
        } catch (Throwable) {
            // An extractor that ignores the signal reads on. What goes wrong there concerns rows that nobody asked for.
            return;
        }
    }

    private function checked(mixed $batch, Backend $backend): Rows
    {
        if ($batch instanceof Throwable) {
            throw $batch;
        }

        if (!$batch instanceof Rows) {
            throw new InvalidLogicException(sprintf(
                '%s::extract() must yield Rows, but yielded %s. Build them with array_to_rows().',
                Expressions::shortName($this->extractor),
                get_debug_type($batch),
            ));
        }

        return $batch->schema() === $this->schema || $batch->schema()->isSame($this->schema)
            ? $batch->adoptedBy($backend)
            : $batch->matchTo($this->schema, $backend);
    }
}
