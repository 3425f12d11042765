<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Heartbeat;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Throwable;

/**
 * A heartbeat as it was configured.
 *
 * @internal
 */
final class Schedule
{
    public function __construct(
        public readonly Heartbeat $heartbeat,
        public readonly float $everySeconds,
        private readonly HeartbeatFailure $onFailure,
    ) {
        if ($everySeconds <= 0.0 || is_nan($everySeconds)) {
            throw new InvalidArgumentException('heartbeat() needs an interval of more than 0 seconds.');
        }
    }

    /**
     * @param Closure(): void $call
     * @param bool $mayStop false where an exception would hide the one that is ending the run
     */
    public function deliver(Closure $call, bool $mayStop = true): void
    {
        try {
            $call();
        } catch (Throwable $failure) {
            if ($mayStop && $this->onFailure === HeartbeatFailure::stop) {
                throw $failure;
            }

            error_log('A Flow heartbeat failed with ' . $failure::class . ": {$failure->getMessage()}");
        }
    }
}
