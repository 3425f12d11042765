<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\IO\Extractor\RejectLog;
use Flow\ETL\IO\Layout\Commit\ReadSet;
use Flow\ETL\IO\Native\Declines;
use WeakMap;

/**
 * What a run, with all the runs within it, has read and what has become of its rows so far.
 *
 * @internal
 */
final class RunLog
{
    /** Those that a step failed on, and that the error handler let go. */
    public int $skippedRows = 0;

    /** Whether a row has reached code that would notice if it came again. */
    public bool $hasRowLeft = false;

    private ?RejectLog $rejects = null;

    /** @var ?WeakMap<object, object> */
    private ?WeakMap $held = null;

    public function __construct(
        public readonly ReadSet $reads = new ReadSet(),
        public readonly Declines $declines = new Declines(),
    ) {}

    public function rejects(): RejectLog
    {
        return $this->rejects ??= new RejectLog();
    }

    public function releaseRejects(): void
    {
        $this->rejects?->release();
    }

    /** @return WeakMap<object, object> what the native engine keeps of the inputs that it holds */
    public function held(): WeakMap
    {
        /** @var WeakMap<object, object> */
        return $this->held ??= new WeakMap();
    }

    /** An input that has stopped halfway refers to this log, so neither would be freed. */
    public function releaseHeld(): void
    {
        $this->held = null;
    }
}
