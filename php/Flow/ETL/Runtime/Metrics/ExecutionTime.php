<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use DateInterval;
use DateTimeImmutable;

/** The two moments come from the configured clock, and the seconds from the system's monotonic one. */
final class ExecutionTime
{
    /** @internal */
    public function __construct(
        public readonly DateTimeImmutable $startedAt,
        public readonly DateTimeImmutable $finishedAt,
        private readonly float $seconds,
    ) {}

    public function duration(): DateInterval
    {
        return $this->startedAt->diff($this->finishedAt);
    }

    public function inSeconds(): float
    {
        return $this->seconds;
    }

    /** @return array{started_at: string, finished_at: string, seconds: float} */
    public function normalize(): array
    {
        return [
            'started_at' => $this->startedAt->format(DATE_RFC3339_EXTENDED),
            'finished_at' => $this->finishedAt->format(DATE_RFC3339_EXTENDED),
            'seconds' => $this->seconds,
        ];
    }
}
