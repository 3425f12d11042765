<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Closure;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Storage\Cache\Cache;

/**
 * A source that may read others, or a cache.
 *
 * @internal
 */
interface CompositeSource extends ChangingSource
{
    /** @return list<Extractor> those that an opened copy reads */
    public function sources(): array;

    /** @param Closure(Extractor): Extractor $change gives what the copy reads in place of each source */
    public function map(Closure $change): static;

    /** A copy that uses the frame's cache wherever no other was named. */
    public function withDefaultCache(Cache $cache): static;
}
