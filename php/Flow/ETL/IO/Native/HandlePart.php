<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

/**
 * A source or a write that may give the pipeline one of the extension's extractors or loaders.
 *
 * @internal
 */
interface HandlePart extends Part
{
    /** Null if the description holds the format's options. */
    public function handle(): ?object;
}
