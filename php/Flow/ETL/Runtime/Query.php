<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Closure;
use Flow\ETL\Foundation\Exception\ConstraintViolationException;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\JoinEach;
use Flow\ETL\Planning\Logical\Node\UntypedClosure;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Planner;
use Flow\ETL\Runtime\Closures\ClosurePlans;
use Flow\ETL\Runtime\JoinEach\JoinEachPlans;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * One call of a trigger: plans the frame and runs it. If a source outgrows the schema of its sample before any row
 * has left the run, it plans again with schemas from all rows and starts over, once. It also starts over
 * if a step fails after a join that has changed the order of the rows, so that the error names the first bad row.
 *
 * @internal
 */
final class Query
{
    private FlowContext $context;

    private PhysicalPlan $physical;

    /** What the physical plan was made from. */
    private LogicalPlan $planned;

    private LogicalPlan $optimized;

    private bool $isWidened = false;

    public function __construct(
        private readonly LogicalPlan $logical,

        private Planner $planner,
        private readonly Config $config,
    ) {
        try {
            $this->plan($logical);
        } catch (SchemaDefinitionNotFoundException $unknown) {
            // The column may first appear after the sample.
            $this->widen($unknown, Widening::isSmall(...));
        }
    }

    /**
     * For a trigger that shows nothing until the run has ended.
     *
     * @template T
     * @param Closure(PhysicalPlan, FlowContext): T $run
     * @return T
     */
    public function complete(Closure $run): mixed
    {
        while (true) {
            try {
                return $run($this->physical, $this->context);
            } catch (
                CorruptedRecordException|InferredSchemaException|EvaluationException|ConstraintViolationException $failure
            ) {
                $this->restart($failure);
            }
        }
    }

    public function schema(): Schema
    {
        return $this->physical->output()->settled();
    }

    /** @return Generator<int, Rows> */
    public function batches(): Generator
    {
        while (true) {
            try {
                foreach (Executor::run($this->physical, $this->context) as $rows) {
                    $this->context->log->hasRowLeft = true;

                    yield $rows;
                }

                return;
            } catch (
                CorruptedRecordException|InferredSchemaException|EvaluationException|ConstraintViolationException $failure
            ) {
                $this->restart($failure);
            }
        }
    }

    private function plan(LogicalPlan $logical): void
    {
        $this->context = new FlowContext($this->config);
        $this->planned = $logical;
        $logical = $logical->has(UntypedClosure::class)
            ? ClosurePlans::started($logical, $this->planner, $this->context)
            : $logical;
        $this->optimized = $this->planner->optimize(
            $logical->has(JoinEach::class)
                ? JoinEachPlans::started($logical, $this->planner, $this->context)
                : $logical,
        );
        $this->optimized->schema();
        $this->physical = $this->optimized->physical();
    }

    /** @throws Exception the failure, unless the run can start over */
    private function restart(Exception $failure): void
    {
        if (
            $failure instanceof ConstraintViolationException
            || $this->context->log->hasRowLeft
            || !Repeatability::allowsRestart($this->physical)
        ) {
            throw $this->traced($failure);
        }

        if (!$failure instanceof EvaluationException) {
            $this->isWidened ? throw $failure : $this->widen($failure);
            $this->isWidened = true;

            return;
        }

        $isMirrored = static fn(object $step): bool => $step instanceof JoinStep && $step->isMirrored;
        $this->planner = array_filter($this->physical->operators(), $isMirrored) === []
            ? throw $this->traced($failure)
            : $this->planner->inWrittenOrder();
        $this->plan($this->planned);
    }

    private function traced(Exception $failure): Exception
    {
        return FailedRow::trace($failure, $this->planned, $this->optimized, $this->config);
    }

    /**
     * @param ?Closure(Extractor): bool $isWanted
     *
     * @throws Exception the cause, unless there is a plan with wider sources
     */
    private function widen(Exception $cause, ?Closure $isWanted = null): void
    {
        try {
            $logical = $this->context->log->hasRowLeft ? null : Widening::of($this->logical, $isWanted);
            $this->plan($logical ?? throw $cause);
        } catch (Exception) {
            // Where the frame cannot take the wider types, the record that called for them is what to name.
            throw $cause;
        }
    }
}
