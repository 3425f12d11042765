<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

/** A loader that is told when a run ends without success. */
interface Discardable
{
    /** Called when the run fails, or when its generator is dropped before the end. */
    public function discard(): void;
}
