<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Foundation\Progress;

interface Closure
{
    /** Called once, after the last batch of a run that succeeded. */
    public function closure(Progress $progress): void;
}
