<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Heartbeat;

/** Hears from a run at intervals, on PHP's own thread. Use it to renew a lease or to show progress. */
interface Heartbeat
{
    public function beat(Pulse $pulse): void;
}
