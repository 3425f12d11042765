<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Heartbeat;

use Flow\ETL\Foundation\StageProgress;

/** The state of a run at one moment. */
final class Pulse
{
    /**
     * @param int $beat counts from 1 in each run
     * @param int $rowsRead from all sources, the right sides of joins included
     * @param string $stage the source, then each processor once it has all its input, and last "Commit"
     * @param int $stageRows the rows that the stage has given so far
     * @param int $memoryBytes PHP's and the native engine's together
     * @param int $bytesRead of files and streams, as stored: an archive counts by its packed size
     * @param ?int $totalBytes null unless every source is a set of local files
     * @param list<StageProgress> $stages those that have begun, in that order
     * @param float $idleSeconds since a stage last began or gave a row, or a cluster finished a task
     * @param int $completedTasks of the statement that a cluster is running
     * @param ?int $totalTasks null unless a cluster has told them; they grow as it plans further stages
     */
    public function __construct(
        public readonly int $beat,
        public readonly float $elapsedSeconds,
        public readonly int $rowsRead,
        public readonly string $stage,
        public readonly int $stageRows,
        public readonly int $memoryBytes,
        public readonly int $peakMemoryBytes,
        public readonly int $bytesRead = 0,
        public readonly ?int $totalBytes = null,
        public readonly array $stages = [],
        public readonly float $idleSeconds = 0.0,
        public readonly int $completedTasks = 0,
        public readonly ?int $totalTasks = null,
    ) {}
}
