<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Flow\ETL\Operators\Step;
use Flow\ETL\Planning\Physical\BranchStep;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Runtime\Executor;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Runtime\Repeatability;
use Flow\ETL\Runtime\RunLog;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Runs a step in PHP, for either engine.
 *
 * @internal
 */
final class PhpSteps
{
    /**
     * @param Generator<int, Rows> $batches
     * @return Generator<int, Rows>
     */
    public static function run(
        Step $step,
        Generator $batches,
        FlowContext $context,
        ?ErrorGuard $guard = null,
    ): Generator {
        $monitor = $context->monitor;
        $batches = Repeatability::showsRows($step) ? self::leaving($batches, $context->log) : $batches;
        $output = Upstream::feed(
            $monitor?->into($step, $batches) ?? $batches,
            /** @param Generator<int, Rows> $input */
            static fn(Generator $input): Generator => (
                $guard?->step($step, $input) ?? self::start($step, $input, $context)
            ),
        );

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
    private static function start(Step $step, Generator $batches, FlowContext $context): Generator
    {
        if ($step instanceof BranchStep) {
            // The executor of the main plan opens and closes the branch's loaders along with its own.
            return $step->fork($batches, static fn(): int => iterator_count(Engines::for($context->config)->run(
                $step->side,
                $context,
            )));
        }

        return $step instanceof JoinStep
            ? $step->join($batches, Executor::run($step->right, $context), $context->backend())
            : $step->run($batches, $context->backend());
    }
}
