<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\IO\Loader;

/**
 * A source that can send its corrupted records to a loader. A source cannot tell whether the run that
 * stopped it succeeded, so the executor closes or discards that loader along with the frame's own.
 *
 * @internal
 */
interface RejectingSource
{
    /** Null if corrupted records are thrown instead. */
    public function rejectLoader(): ?Loader;

    /** Makes this opened copy part of a run. */
    public function rejectWithin(RejectLog $log): void;
}
