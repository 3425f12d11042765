<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Makes a file extractor a JudgingSource.
 *
 * @internal
 * @require-extends FileExtractor
 */
trait RejectsRecords
{
    use HasRejects;

    /** Set only in the copy that one read uses. */
    private ?RejectWriter $rejects = null;

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        if ($this->corruptedRecords === null || $this->rejects !== null) {
            yield from parent::extract($backend, $criteria);

            return;
        }

        $reading = $this->reading($backend);

        foreach ($reading->extract($backend, $criteria) as $rows) {
            // Nothing may be left pending at a yield, because the read can end there.
            $reading->rejects?->flush();
            $signal = yield $rows;

            if ($signal === Signal::STOP) {
                return;
            }
        }

        $reading->rejects?->flush();
    }

    /** @internal */
    public function rejects(): ?RejectWriter
    {
        return $this->rejects;
    }

    /**
     * @internal
     * @param array<int, string> $texts
     * @param array<int, int> $lines
     * @return array{list<Rows>, list<int>}
     */
    public function judge(SourceFile $file, array $texts, array $lines, Backend $backend): array
    {
        [$parts, $rejected] = [[], []];
        $items = $this->readSetAside($file, $texts, $lines, $backend);

        foreach ($items as $item) {
            if ($item instanceof Rows) {
                $parts[] = $item;
            } else {
                ($this->rejects ?? throw $item)->add($item);
                $rejected[] = $item->offset;
            }
        }

        return [$parts, $parts === [] ? [] : array_values(array_diff($items->getReturn(), $rejected))];
    }

    /**
     * @param array<int, string> $texts whole records by their offsets, ascending
     * @param array<int, int> $lines by the same
     * @return Generator<int, Rows|CorruptedRecordException, mixed, list<int>> in file order, with all body columns;
     *     and then the offsets of all that have given a row, among which those of rejects may be
     */
    abstract protected function readSetAside(SourceFile $file, array $texts, array $lines, Backend $backend): Generator;

    /** @internal */
    public function reading(Backend $backend): static
    {
        if ($this->corruptedRecords === null) {
            return $this;
        }

        $reading = clone $this->opened();
        $reading->rejects = $this->rejectWriter($backend);

        return $reading;
    }

    /** Which records are set aside must not depend on which columns the optimizer asks for. */
    private function checkedColumns(Schema $wanted): Schema
    {
        return $this->rejects === null ? $wanted : $this->bodySchema();
    }

    /**
     * @param iterable<Rows|CorruptedRecordException> $items in file order
     * @return Generator<int, Rows> and throws at the first corrupted record, unless they are set aside
     */
    private function goodRows(iterable $items): Generator
    {
        foreach ($items as $item) {
            if ($item instanceof Rows) {
                yield $item;
            } else {
                ($this->rejects ?? throw $item)->add($item);
            }
        }
    }
}
