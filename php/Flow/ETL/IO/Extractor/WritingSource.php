<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Loader;

/**
 * A source that runs a frame. If that frame writes, a limit has to read the source to its end.
 *
 * @internal
 */
interface WritingSource extends Extractor
{
    public function writes(): bool;

    /** @return list<Loader> those that have had all their rows; the caller has to close or discard them */
    public function takeLoaders(): array;
}
