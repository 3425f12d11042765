<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

final class RunStatistics
{
    /**
     * @internal
     * @param list<ProcessUsage> $processes those that took part in the run
     */
    public function __construct(
        private readonly int $totalRows,
        private readonly int $skippedRows,
        public readonly ExecutionTime $executionTime,
        public readonly HeapUsage $heap,
        public readonly ?ColumnsStatistics $columns,
        public readonly array $processes,
    ) {}

    /** The rows that left the frame's last step. */
    public function totalRows(): int
    {
        return $this->totalRows;
    }

    /** The rows that a step failed on and the error handler dropped. */
    public function skippedRows(): int
    {
        return $this->skippedRows;
    }

    /** @return array<string, mixed> */
    public function normalize(): array
    {
        return [
            'total_rows' => $this->totalRows,
            'skipped_rows' => $this->skippedRows,
            'execution_time' => $this->executionTime->normalize(),
            'heap' => $this->heap->normalize(),
            'columns' => $this->columns?->normalize(),
            'processes' => array_map(
                static fn(ProcessUsage $process): array => $process->normalize(),
                $this->processes,
            ),
        ];
    }
}
