<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\IO\Loader;
use Flow\ETL\Storage\Memory\Memory;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;

/** Saves every row in a Memory. */
final class MemoryLoader implements Loader
{
    public function __construct(
        private readonly Memory $memory,
    ) {}

    public function load(Rows $rows, Backend $backend): void
    {
        $this->memory->save($rows->toArray());
    }
}
