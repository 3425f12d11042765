<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Heartbeat;

/** A heartbeat that also wants to know how the run ended, however soon that was. */
interface FinishingHeartbeat extends Heartbeat
{
    /** @param bool $isComplete false if the run failed or its generator was abandoned */
    public function finish(Pulse $pulse, bool $isComplete): void;
}
