<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Commit\Reads;
use Flow\ETL\IO\Extractor\DivertingSource;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\IO\Extractor\WritingSource;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\StagingLoader;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Physical\BranchStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Runtime\Engine\Engines;
use Flow\ETL\Runtime\Heartbeat\Monitor;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Plans and runs a frame. Its loaders are closed once every row has passed, and discarded if the run
 * fails or its generator is abandoned. A run within another, such as the right side of a join, leaves
 * the closing to that one, so nothing is published before the whole frame has succeeded.
 *
 * @internal
 */
final class Executor
{
    /** @return Generator<int, Rows> */
    public static function run(PhysicalPlan $plan, FlowContext $context): Generator
    {
        $open = new OpenLoaders();
        $source = $plan->scan->extractor;
        $schedule = $context->outerLoaders === null ? $context->config->runOptions()->heartbeat : null;
        $monitor = $schedule === null ? null : new Monitor($schedule, $plan);
        $isComplete = false;

        try {
            self::begin($plan, $context->config, $open, $context->log->reads);
            $inner = new FlowContext(
                $context->config,
                $context->sourceLog,
                $open,
                $monitor ?? $context->monitor,
                $context->log,
            );

            foreach (Engines::for($context->config)->run(
                $context->sourceLog?->watch($plan) ?? $plan,
                $inner,
            ) as $rows) {
                yield $rows;
            }

            $open->add(...$source instanceof WritingSource ? $source->takeLoaders() : []);
            $context->outerLoaders === null
                ? $open->close($monitor?->commit() ?? new Progress())
                : $context->outerLoaders->add(...$open->take());
            $isComplete = true;
        } finally {
            $open->add(...$source instanceof WritingSource ? $source->takeLoaders() : []);
            $open->discard();
            $monitor?->finish($isComplete);
        }
    }

    private static function begin(PhysicalPlan $plan, Config $config, OpenLoaders $open, Reads $reads): void
    {
        foreach (Sources::within($plan->scan->extractor) as $source) {
            if ($source instanceof FileExtractor) {
                $source->reportTo($reads);
            }

            $diverted = $source instanceof DivertingSource ? $source->beginDiversion() : null;

            if ($diverted !== null) {
                $open->add($diverted);
            }
        }

        // Workers would report a batch's failure later, when the error handler can no longer be asked about it.
        $resources = $config->errorHandler() === null ? $config->resources() : $config->resources()->withOneThread();

        foreach (self::writes($plan) as $write) {
            if ($write->loader instanceof StagingLoader) {
                $write->loader->begin($write->input(), $resources);
            }

            $open->add($write->loader);

            if ($write->loader instanceof FileLoader) {
                $write->loader->respect($reads);
            }
        }
    }

    /** @return array<int, WriteStep> one for each loader */
    private static function writes(PhysicalPlan $plan): array
    {
        $writes = [];

        foreach (self::withBranches($plan) as $step) {
            if (!$step instanceof WriteStep) {
                continue;
            }

            $id = spl_object_id($step->loader);

            if ($step->layout !== null && array_key_exists($id, $writes)) {
                throw new InvalidArgumentException(
                    'A frame writes to the same file loader twice. Give each write() a loader of its own.',
                );
            }

            $writes[$id] = $step;
        }

        return $writes;
    }

    /** @return list<Step> */
    private static function withBranches(PhysicalPlan $plan): array
    {
        $steps = [];

        foreach ($plan->steps as $step) {
            array_push($steps, ...$step instanceof BranchStep ? self::withBranches($step->side) : [$step]);
        }

        return $steps;
    }
}
