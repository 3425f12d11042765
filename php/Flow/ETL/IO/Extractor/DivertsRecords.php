<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Makes a file extractor a DivertingSource.
 *
 * @internal
 * @require-extends FileExtractor
 */
trait DivertsRecords
{
    private ?Loader $corruptedRecords = null;

    /** Set only in the copy that one call of extract() reads with. */
    private ?Diversion $diversion = null;

    /** Sends the records that cannot become rows to this loader, instead of failing at the first. */
    public function withCorruptedRecords(Loader $loader): static
    {
        $this->corruptedRecords = $loader;

        return $this;
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        if ($this->corruptedRecords === null || $this->diversion !== null) {
            yield from parent::extract($backend, $criteria);

            return;
        }

        $diversion = new Diversion($this->corruptedRecords, $backend);
        $reading = clone $this->opened();
        $reading->diversion = $diversion;

        foreach ($reading->extract($backend, $criteria) as $rows) {
            // Nothing may be left pending at a yield, because the read can end there.
            $diversion->flush();
            $signal = yield $rows;

            if ($signal === Signal::STOP) {
                return;
            }
        }

        $diversion->flush();
    }

    /** @internal */
    public function beginDiversion(): ?Loader
    {
        if ($this->corruptedRecords instanceof FileLoader) {
            $this->corruptedRecords->begin(Diversion::schema());
        }

        return $this->corruptedRecords;
    }

    /** @internal */
    public function rejectLoader(): ?Loader
    {
        return $this->corruptedRecords;
    }

    /** @internal Such a source checks every value, and only extract() feeds its loader. */
    public function divertsCorruptedRecords(): bool
    {
        return $this->corruptedRecords !== null;
    }

    /** Which records are diverted must not depend on which columns the optimizer asks for. */
    private function checkedColumns(Schema $wanted): Schema
    {
        return $this->diversion === null ? $wanted : $this->bodySchema();
    }

    /**
     * @param iterable<Rows|CorruptedRecordException> $items in file order
     * @return Generator<int, Rows> and throws at the first corrupted record, unless they are diverted
     */
    private function goodRows(iterable $items): Generator
    {
        foreach ($items as $item) {
            if ($item instanceof Rows) {
                yield $item;
            } else {
                ($this->diversion ?? throw $item)->add($item);
            }
        }
    }
}
