<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\IO\Layout\Commit\ReadSet;
use Flow\ETL\IO\Native\Declines;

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

    public function __construct(
        public readonly ReadSet $reads = new ReadSet(),
        public readonly Declines $declines = new Declines(),
    ) {}
}
