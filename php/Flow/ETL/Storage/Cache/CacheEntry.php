<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/** @internal */
interface CacheEntry
{
    public function schema(): Schema;

    /** Null if only reading can tell. */
    public function rowCount(): ?int;

    /** @return Generator<int, Rows> */
    public function batches(Backend $backend): Generator;
}
