<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

/**
 * A loader with a `closure()` method, which is called once, after the last batch of a run that succeeded.
 *
 * It may take the run's Progress or nothing. No one signature allows both, so the method is not declared here.
 *
 * @method void closure(\Flow\ETL\Foundation\Progress $progress)
 */
interface Closure {}
