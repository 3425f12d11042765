<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

final class ProcessUsage
{
    /** @param int $peakResidentBytes since the process started, so also before the run */
    private function __construct(
        public readonly int $id,
        public readonly int $peakResidentBytes,
    ) {}

    /** @internal */
    public static function current(): self
    {
        $peak = (int) (getrusage()['ru_maxrss'] ?? 0);

        // macOS counts bytes, and the others KiB.
        return new self((int) getmypid(), PHP_OS_FAMILY === 'Darwin' ? $peak : $peak * 1024);
    }

    /** @return array{id: int, peak_resident_bytes: int} */
    public function normalize(): array
    {
        return ['id' => $this->id, 'peak_resident_bytes' => $this->peakResidentBytes];
    }
}
