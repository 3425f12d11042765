<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Profile;

use Closure;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Values\Rows;
use Generator;
use Throwable;

/**
 * Measures the steps of a query. PHP's time goes to one step at a time, so a step is not charged for its input.
 * A step of a plan that is not watched, such as a lookup of `joinEach()`, counts towards the step that runs it.
 *
 * @internal
 */
final class Profiler
{
    /** @var list<PhysicalPlan> in the order in which they started */
    public array $plans = [];

    /** Plans that start later are parts of a step, and there may be one for each batch. */
    public bool $isPlanning = true;

    /** When a step last started or stopped, in nanoseconds. */
    public int $switchedAt = 0;

    /** @var array<int, StepFigures> by the id of the operator, which its plan keeps alive */
    private array $figures = [];

    private ?StepFigures $running = null;

    public static function now(): int
    {
        return (int) hrtime(true);
    }

    public function watch(PhysicalPlan $plan): void
    {
        if (!$this->isPlanning) {
            return;
        }

        $this->plans[] = $plan;

        foreach ($plan->operators() as $operator) {
            $this->figures[spl_object_id($operator)] ??= new StepFigures();
        }
    }

    /** For a query that starts over. */
    public function forget(): void
    {
        [$this->plans, $this->figures, $this->isPlanning] = [[], [], true];
    }

    public function of(object $operator): ?StepFigures
    {
        return $this->figures[spl_object_id($operator)] ?? null;
    }

    /**
     * @param Closure(Rows, int): Outcome $apply
     * @return Closure(Rows, int): Outcome
     */
    public function applying(object $operator, Closure $apply): Closure
    {
        $figures = $this->inPhp($operator);

        return (
            $figures === null
                ? $apply
                : function (Rows $rows, int $firstRowIndex) use ($figures, $apply): Outcome {
                    $outcome = $this->charge($figures, static fn(): Outcome => $apply($rows, $firstRowIndex));
                    $figures->rows = (int) $figures->rows + $outcome->rows->count();

                    return $outcome;
                }
        );
    }

    /**
     * @param Generator<int, Rows> $batches what a step in PHP gives
     * @return Generator<int, Rows>
     */
    public function giving(object $operator, Generator $batches): Generator
    {
        $figures = $this->inPhp($operator);

        return $figures === null ? $batches : $this->relay($figures, $batches);
    }

    /**
     * @template T
     * @param Closure(): T $work
     * @return T
     */
    public function charge(?StepFigures $figures, Closure $work): mixed
    {
        $outer = $this->switchTo($figures);

        try {
            return $work();
        } finally {
            $this->switchTo($outer);
        }
    }

    /**
     * @param ?StepFigures $figures null for batches whose time is measured elsewhere
     * @param Generator<int, Rows> $batches
     * @return Generator<int, Rows>
     */
    public function relay(?StepFigures $figures, Generator $batches): Generator
    {
        $outer = $this->switchTo($figures);

        try {
            foreach ($batches as $rows) {
                if ($figures !== null) {
                    $figures->rows = (int) $figures->rows + $rows->count();
                }

                $this->switchTo($outer);

                yield $rows;

                $outer = $this->switchTo($figures);
            }
        } catch (Throwable $failure) {
            // Not `finally`, which also runs when the generator is abandoned, and the clock is then another step's.
            $this->switchTo($outer);

            throw $failure;
        }

        $this->switchTo($outer);
    }

    private function inPhp(object $operator): ?StepFigures
    {
        $figures = $this->of($operator);

        if ($figures !== null) {
            $figures->isNative = false;
            $figures->rows ??= 0;
        }

        return $figures;
    }

    /** @return ?StepFigures those that were running */
    private function switchTo(?StepFigures $figures): ?StepFigures
    {
        [$stopped, $now] = [$this->running, self::now()];

        if ($stopped !== null) {
            $stopped->phpNanoseconds += $now - $this->switchedAt;
        }

        [$this->running, $this->switchedAt] = [$figures, $now];

        return $stopped;
    }
}
