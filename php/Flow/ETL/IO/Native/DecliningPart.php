<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

/**
 * A reader, kernel or writer that leaves unusual batches to PHP.
 *
 * @internal
 */
interface DecliningPart extends Part
{
    /** What a report calls it. */
    public function name(): string;
}
