<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Flow\ETL\IO\Extractor;

/**
 * A source that stands for the rows of a frame.
 *
 * @internal
 */
interface SortedSource extends Extractor
{
    /** Whether a `sortBy()` has ordered them. */
    public function isSorted(): bool;
}
