<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Closure;
use Flow\ETL\Kernels\Footprint;
use Flow\ETL\Operators\BatchStep;
use Flow\ETL\Operators\ExpressionStep;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Runtime\Repeatability;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Gives fused steps in PHP fewer rows at a time if they make large values. It goes by a few of their latest results.
 *
 * @internal
 */
final class RowGrowth
{
    /** What the steps may add to one batch. */
    private const BYTES = 4 << 20;

    /** A batch of so few rows is not worth measuring. */
    private const FEW_ROWS = 32;

    private const TRIED_ROWS = 2;

    /** @var array<int, int> of a row, by the position of each new column */
    private array $bytes = [];

    private bool $isMeasuring = false;

    /** @param list<BatchStep> $steps */
    private function __construct(
        private readonly array $steps,
    ) {}

    /**
     * As BatchStep::drive().
     *
     * @param list<BatchStep> $steps
     * @param list<Closure(Rows, int): Outcome> $started the same steps
     * @param Generator<int, Rows> $batches
     * @return Generator<int, Rows>
     */
    public static function drive(array $steps, array $started, Generator $batches, Backend $backend): Generator
    {
        $growth = new self($steps);

        return BatchStep::drive(array_map($growth->measured(...), $steps, $started), $growth->cut($batches, $backend));
    }

    /**
     * @param Closure(Rows, int): Outcome $apply
     * @return Closure(Rows, int): Outcome
     */
    private function measured(BatchStep $step, Closure $apply): Closure
    {
        if (!$step instanceof ScalarFunctionTransformer) {
            return $apply;
        }

        return function (Rows $rows, int $firstRowIndex) use ($step, $apply): Outcome {
            $outcome = $apply($rows, $firstRowIndex);

            if ($this->isMeasuring && !$outcome->rows->isEmpty()) {
                $this->bytes[$step->index] = Footprint::ofTypicalValue($outcome->rows->columnAt($step->index));
            }

            return $outcome;
        };
    }

    /**
     * @param Generator<int, Rows> $batches
     * @return Generator<int, Rows>
     */
    private function cut(Generator $batches, Backend $backend): Generator
    {
        foreach ($batches as $rows) {
            $count = $rows->count();

            if (!$this->isMeasuring && $count > self::FEW_ROWS) {
                $this->isMeasuring = true;
                $this->tryOut($rows->take(self::TRIED_ROWS), $backend);
            }

            // Past the first, a morsel of the native engine stays whole unless it would grow too much.
            $most = $this->bytes === [] && $count > (2 * Processor::BATCH_SIZE) ? Processor::BATCH_SIZE : $count;

            for ($start = 0; $start < $count; $start += $length, $most = $count) {
                $fitting = max(1, intdiv(self::BYTES, max(1, array_sum($this->bytes))));
                $length = min($most, $fitting, $count - $start);

                yield $length === $count ? $rows : $rows->slice($start, $length);
            }
        }
    }

    /** Measures before the first batch, as far as nobody can tell that the steps ran. */
    private function tryOut(Rows $rows, Backend $backend): void
    {
        foreach ($this->steps as $step) {
            $isUnseen = $step instanceof ExpressionStep
                ? !Repeatability::showsRows($step) && $step->function->deterministic()
                : $step instanceof Projection;

            if (!$isUnseen) {
                return;
            }

            // A filter might leave nothing to measure.
            if ($step instanceof ScalarFunctionTransformer || $step instanceof Projection) {
                $rows = $this->measured($step, $step->start($backend))($rows, 0)->rows;
            }
        }
    }
}
