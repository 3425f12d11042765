<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Column\Backend;

/**
 * Makes an extractor a RejectingSource.
 *
 * @internal
 */
trait HasRejects
{
    private ?RejectTarget $corruptedRecords = null;

    private ?RejectLog $rejectLog = null;

    /** Sends the records that cannot become rows to this loader, instead of failing at the first. */
    public function withCorruptedRecords(Loader $loader): static
    {
        $this->corruptedRecords = new RejectTarget($loader);

        return $this;
    }

    /** @internal Such a source checks every value. */
    public function hasRejects(): bool
    {
        return $this->corruptedRecords !== null;
    }

    /** @internal */
    public function rejectLoader(): ?Loader
    {
        return $this->corruptedRecords?->loader;
    }

    /** @internal */
    public function rejectWithin(RejectLog $log): void
    {
        $this->rejectLog = $log;
    }

    /** For one read. */
    private function rejectWriter(Backend $backend): ?RejectWriter
    {
        return $this->corruptedRecords === null
            ? null
            : ($this->rejectLog ?? new RejectLog())->forRead($this->corruptedRecords, $backend);
    }
}
