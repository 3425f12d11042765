<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Closure;
use Flow\ETL\Foundation\Generators;
use Flow\ETL\Kernels\Footprint;
use Flow\ETL\Operators\BatchStep;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\Transformer\CheckStep;
use Flow\ETL\Operators\Transformer\ExpandTransformer;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Physical\BranchStep;
use Flow\ETL\Planning\Physical\Concat;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Runtime\Engines;
use Flow\ETL\Runtime\Executor;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Runtime\Repeatability;
use Flow\ETL\Runtime\RunLog;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Runs nodes in PHP, for either engine.
 *
 * @internal
 */
final class PhpSteps
{
    /**
     * @param PhysicalPlan $node the first of a spine
     * @param Closure(PhysicalPlan): Generator<int, Rows> $run runs an input of a union
     * @return Generator<int, Rows>
     */
    public static function source(
        PhysicalPlan $node,
        FlowContext $context,
        Closure $run,
        ?ErrorGuard $guard = null,
    ): Generator {
        $source = $node->operator;

        if ($source instanceof Concat) {
            return self::timed($source, $source->run($node->inputs, $run, $context->backend()), $context);
        }

        assert($source instanceof Scan, 'A spine starts with a scan or a union.');
        $batches = $source->run($context->backend());
        $batches = self::timed($source, $guard?->scan($source, $batches) ?? $batches, $context);

        return $context->monitor?->source($source, $batches) ?? $batches;
    }

    /**
     * @param list<PhysicalPlan> $nodes part of a spine
     * @param Generator<int, Rows> $batches
     * @return Generator<int, Rows>
     */
    public static function run(
        array $nodes,
        Generator $batches,
        Batching $batching,
        FlowContext $context,
        ?ErrorGuard $guard = null,
    ): Generator {
        [$fused, $started] = [[], []];

        foreach ($nodes as $position => $node) {
            $step = $node->step();
            $next = ($nodes[$position + 1] ?? null)?->step();
            $batches = $batching->cut($batches, Batching::sees($step));
            $batching->pass($step);
            $isFixed = $batching->isFixed();

            if (!$step instanceof BatchStep) {
                $input = Repeatability::showsRows($step) ? self::leaving($batches, $context->log) : $batches;
                $batches = self::feed(
                    $step,
                    $input,
                    $context,
                    /** @param Generator<int, Rows> $rows */
                    static fn(Generator $rows): Generator => self::timed(
                        $step,
                        $guard?->step($step, $rows) ?? self::start($node, $rows, $context, $isFixed),
                        $context,
                    ),
                );

                continue;
            }

            // One loop takes a batch through all the row steps in a row. Thousands of nested generators would overflow the stack.
            $fused[] = $step;
            $started[] = self::started($step, $context, $guard);

            if (!$next instanceof BatchStep || Batching::sees($next)) {
                $batches = self::feed(
                    $step,
                    $batches,
                    $context,
                    /** @param Generator<int, Rows> $rows */
                    static fn(Generator $rows): Generator => $isFixed
                        || Batching::sees($fused[0])
                        || !array_filter($fused, self::widensRows(...))
                            ? BatchStep::drive($started, $rows)
                            : RowGrowth::drive($fused, $started, $rows, $context->backend()),
                );
                [$fused, $started] = [[], []];
            }
        }

        return $batches;
    }

    /**
     * @param Generator<int, Rows> $batches
     * @return Generator<int, Rows>
     */
    private static function timed(object $operator, Generator $batches, FlowContext $context): Generator
    {
        return $context->config->profiler?->giving($operator, $batches) ?? $batches;
    }

    private static function widensRows(BatchStep $step): bool
    {
        return $step instanceof ScalarFunctionTransformer && !Footprint::isFixed($step->definition->type());
    }

    /** @return Closure(Rows, int): Outcome */
    private static function started(BatchStep $step, FlowContext $context, ?ErrorGuard $guard): Closure
    {
        $apply = $step->start($context->backend());
        $apply = $guard === null ? $apply : $guard->skipping($apply)->apply(...);
        $apply = $context->config->profiler?->applying($step, $apply) ?? $apply;

        return (
            Repeatability::showsRows($step)
                ? static function (Rows $rows, int $firstRowIndex) use ($apply, $context): Outcome {
                    $context->log->hasRowLeft = true;

                    return $apply($rows, $firstRowIndex);
                }
                : $apply
        );
    }

    /**
     * @param Generator<int, Rows> $batches
     * @param Closure(Generator<int, Rows>): Generator<int, Rows> $run
     * @return Generator<int, Rows>
     */
    private static function feed(Step $step, Generator $batches, FlowContext $context, Closure $run): Generator
    {
        $monitor = $context->monitor;
        $output = Upstream::feed($monitor?->into($step, $batches) ?? $batches, $run);

        // A heartbeat can throw too.
        return $monitor === null
            ? $output
            : Upstream::feed(
                $output,
                /** @param Generator<int, Rows> $input */
                static fn(Generator $input): Generator => $monitor->outOf($step, $input),
            );
    }

    /**
     * @param Generator<int, Rows> $batches
     * @return Generator<int, Rows>
     */
    private static function leaving(Generator $batches, RunLog $log): Generator
    {
        foreach ($batches as $rows) {
            $log->hasRowLeft = true;

            yield $rows;
        }
    }

    /**
     * @param Generator<int, Rows> $batches
     * @return Generator<int, Rows>
     */
    private static function start(
        PhysicalPlan $node,
        Generator $batches,
        FlowContext $context,
        bool $isFixed,
    ): Generator {
        $step = $node->step();

        /** @var Generator<int, Rows> $output */
        $output = match (true) {
            // The executor of the main plan opens and closes the branch's loaders along with its own.
            $step instanceof BranchStep
                => $step->fork($batches, static fn(): int => iterator_count(Generators::relayed(Engines::for($context->config)->run(
                $node->inputs[1],
                $context,
                Consumer::nobody,
            )))),
            $step instanceof JoinStep => $step->join(
                $batches,
                Executor::run($node->inputs[1], $context),
                $context->backend(),
            ),
            $step instanceof CheckStep => $step->check($batches, $step->writer(
                $context->log->rejects(),
                $context->backend(),
            )),
            $step instanceof ExpandTransformer => $step->run($batches, $context->backend(), $isFixed),
            default => $step->run($batches, $context->backend()),
        };

        return Budget::of($step)?->sharing($context->config->resources()->pool, $output) ?? $output;
    }
}
