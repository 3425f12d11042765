<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

/**
 * What has become of a run's rows so far.
 *
 * @internal
 */
final class RunLog
{
    /** Those that a step failed on, and that the error handler let go. */
    public int $skippedRows = 0;

    /** Whether a row has reached code that would notice if it came again. */
    public bool $hasRowLeft = false;
}
