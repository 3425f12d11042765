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

    /** @return array<string, mixed> */
    public function normalize(): array
    {
        return [
            'total_rows' => $this->totalRows,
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
