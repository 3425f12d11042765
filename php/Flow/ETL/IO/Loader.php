<?php

declare(strict_types=1);

namespace Flow\ETL\IO;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;

/** A sink for rows. Implement Loader\Closure and Loader\Discardable too to learn how the run ended. */
interface Loader
{
    /** The batch always has at least one row. */
    public function load(Rows $rows, Backend $backend): void;
}
