<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Heartbeat;

use Closure;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Format\FileScan;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Step;
use Flow\ETL\Planning\Physical\BranchInlet;
use Flow\ETL\Planning\Physical\Concat;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Follows one run, and beats when the interval has passed. It has no timer: the engines tick it as they work.
 *
 * @internal
 */
final class Monitor
{
    private int $beats = 0;

    /** @var array<int, SourceGauge> by scan */
    private array $gauges = [];

    private float $lastBeat = 0.0;

    /** The bytes that the native pipelines hold together. */
    private int $nativeMemory = 0;

    private int $peakMemory = 0;
    private SourceGauge|Step|null $stage;
    private int $stageRows = 0;
    /** @var array{int, ?int} those that a cluster has finished, and all */
    private array $tasks = [0, null];

    private readonly StageLog $log;
    private readonly float $started;

    public function __construct(
        private readonly Schedule $schedule,
        PhysicalPlan $plan,
    ) {
        $this->started = (float) hrtime(true);
        // The right sides of joins count from the start, so that the total does not grow on the way.
        foreach ($plan->operators() as $scan) {
            if ($scan instanceof Scan && !$scan->extractor instanceof BranchInlet) {
                $this->gauges[spl_object_id($scan)] = new SourceGauge($scan);
            }
        }

        $this->stage = array_values($this->gauges)[0] ?? null;
        $this->log = new StageLog();
    }

    /**
     * @param ?Scan $scan stands for a job; null while there is none yet
     * @return Closure(int, int, int): void takes the tasks finished, all tasks and the bytes read
     */
    public function cluster(?Scan $scan): Closure
    {
        $gauge = $scan === null ? null : ($this->gauges[spl_object_id($scan)] = new SourceGauge($scan));

        return function (int $completed, int $tasks, int $bytes) use ($gauge): void {
            if ($completed !== $this->tasks[0]) {
                $this->log->move($this->elapsed());
            }

            if ($gauge !== null) {
                $this->tasks = [$completed, $tasks === 0 ? null : $tasks];
                $gauge->nativeBytes = max($gauge->nativeBytes, $bytes);
                $this->enter($gauge);
            }

            $this->tick();
        };
    }

    /** Enters the last stage. */
    public function commit(): Progress
    {
        $this->enter(null);

        return new Progress($this->tick(...));
    }

    public function finish(bool $isComplete): void
    {
        $heartbeat = $this->schedule->heartbeat;

        if ($heartbeat instanceof FinishingHeartbeat) {
            $this->schedule->deliver(fn() => $heartbeat->finish($this->pulse(), $isComplete), mayStop: $isComplete);
        }
    }

    /**
     * @param Generator<int, Rows> $batches
     * @return Generator<int, Rows> the same; once they have run out, a processor is the stage
     */
    public function into(?Step $step, Generator $batches): Generator
    {
        foreach ($batches as $rows) {
            yield $rows;
        }

        if ($step instanceof Processor) {
            $this->enter($step);
        }
    }

    /**
     * @param ?FileScan $files null if the pipeline is fed by PHP
     * @param ?Step $processor the pipeline's last
     * @return Closure(int, int, int): void takes the rows read, the bytes read and the bytes held
     */
    public function native(Scan|Concat|Step $scan, ?FileScan $files, ?Step $processor): Closure
    {
        $gauge = $this->gauges[spl_object_id($scan)] ?? null;

        return function (int $rows, int $bytes, int $held) use ($gauge, $files, $processor): void {
            $this->nativeMemory = $held;

            if ($gauge !== null && $files !== null) {
                $rows += $files->rowsReadInPhp();
                $this->enter(match (true) {
                    $rows > $gauge->rows => $gauge,
                    $this->stage === $gauge && $files->isExhausted() => $processor ?? $gauge,
                    default => $this->stage,
                });
                $gauge->rows = $rows;
                $gauge->nativeBytes = $bytes - $files->streamedBytes();
            }

            $this->tick();
        };
    }

    /**
     * @param Generator<int, Rows> $batches what the step gives
     * @return Generator<int, Rows>
     */
    public function outOf(?Step $step, Generator $batches): Generator
    {
        $budget = $step === null ? null : Budget::of($step);

        try {
            $budget?->reportTo(new Progress($this->tick(...)));

            foreach ($batches as $rows) {
                $this->tick($step === $this->stage ? $rows->count() : 0);

                yield $rows;
            }
        } finally {
            $budget?->reportTo(null);
        }
    }

    /**
     * @param Generator<int, Rows> $batches what the scan gives
     * @return Generator<int, Rows>
     */
    public function source(Scan $scan, Generator $batches): Generator
    {
        // A branch has a scan too, but its rows have been counted already.
        $gauge = $this->gauges[spl_object_id($scan)] ?? null;

        foreach ($batches as $rows) {
            if ($gauge !== null) {
                $gauge->rows += $rows->count();
                $this->enter($gauge);
            }

            $this->tick();

            yield $rows;
        }
    }

    private function elapsed(): float
    {
        return ((float) hrtime(true) - $this->started) / 1e9;
    }

    private function enter(SourceGauge|Step|null $stage): void
    {
        $this->stageRows = $stage === $this->stage ? $this->stageRows : 0;
        $this->stage = $stage;
        $this->log->note($stage, $this->elapsed());
    }

    private function memory(): int
    {
        $memory = memory_get_usage(true) + $this->nativeMemory;
        $this->peakMemory = max($this->peakMemory, $memory, memory_get_peak_usage(true));

        return $memory;
    }

    private function pulse(): Pulse
    {
        [$rows, $bytes, $total, $stage, $memory] = [0, 0, 0, $this->stage, $this->memory()];

        foreach ($this->gauges as $gauge) {
            $size = $gauge->totalBytes();
            $rows += $gauge->rows;
            $bytes += $gauge->bytesRead();
            $total = $size === null || $total === null ? null : $total + $size;
        }

        $now = $this->elapsed();

        return new Pulse(
            ++$this->beats,
            $now,
            $rows,
            $stage instanceof SourceGauge ? $stage->label : $stage?->label() ?? 'Commit',
            $stage instanceof SourceGauge ? $stage->rows : $this->stageRows,
            $memory,
            $this->peakMemory,
            $bytes,
            $total,
            $this->log->stages(),
            $now - $this->log->movedAt(),
            $this->tasks[0],
            $this->tasks[1],
        );
    }

    /** @param int $rows that the stage has just given, if it is a step */
    private function tick(int $rows = 0): void
    {
        $this->stageRows += $rows;
        $this->log->note($this->stage, $this->elapsed(), $rows);
        $this->memory();

        if (($this->elapsed() - $this->lastBeat) >= $this->schedule->everySeconds) {
            $this->schedule->deliver(fn() => $this->schedule->heartbeat->beat($this->pulse()));
            // Counted from the end of the beat, so that a slow heartbeat leaves time for the work.
            $this->lastBeat = $this->elapsed();
        }
    }
}
