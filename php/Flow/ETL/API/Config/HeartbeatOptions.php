<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config;

use Flow\ETL\Runtime\Heartbeat\Heartbeat;
use Flow\ETL\Runtime\Heartbeat\HeartbeatFailure;
use Flow\ETL\Runtime\Heartbeat\Schedule;

/**
 * The option of ConfigBuilder for watching a run.
 *
 * @internal
 */
trait HeartbeatOptions
{
    private ?Schedule $heartbeat = null;

    /** Beats between batches and while the engine works, so never within a callback or a read that blocks. */
    public function heartbeat(
        Heartbeat $heartbeat,
        float $everySeconds = 1.0,
        HeartbeatFailure $onFailure = HeartbeatFailure::stop,
    ): static {
        $this->heartbeat = new Schedule($heartbeat, $everySeconds, $onFailure);

        return $this;
    }
}
