<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Runtime\Heartbeat\ProgressBar;

/**
 * A heartbeat that shows the bytes done, the rows per second and the time left:
 * `config_builder()->heartbeat(progress_bar(), 0.2)`.
 *
 * @param null|resource $stream standard error by default
 */
function progress_bar(mixed $stream = null): ProgressBar
{
    return new ProgressBar($stream);
}
