<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\RejectingSource;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\IO\Extractor\WritingSource;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\StagingLoader;
use Flow\ETL\IO\Loader\TableLoader;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\Transformer\CheckStep;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Physical\Concat;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Heartbeat\Monitor;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Runs a frame. Its loaders are closed once every row has passed, and discarded if the run
 * fails or its generator is abandoned. A run within another, such as the right side of a join, leaves
 * the closing to that one, so nothing is published before the whole frame has succeeded.
 *
 * @internal
 */
final class Executor
{
    /** @return Generator<int, Rows> */
    public static function run(PhysicalPlan $plan, FlowContext $context, Consumer $consumer = Consumer::php): Generator
    {
        $open = new OpenLoaders();
        $operators = $plan->operators(withBuildSides: false);
        $schedule = $context->outerLoaders === null ? $context->config->runOptions()->heartbeat : null;
        $monitor = $schedule === null ? null : new Monitor($schedule, $plan);
        $isComplete = false;

        try {
            self::begin($operators, $context->config, $open, $context->log);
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
                $consumer,
            ) as $rows) {
                yield $rows;
            }

            $open->add(...self::takeLoaders($operators));

            if ($context->outerLoaders === null) {
                $context->log->releaseRejects();
            }

            $context->outerLoaders === null
                ? $open->close($monitor?->commit() ?? new Progress())
                : $context->outerLoaders->add(...$open->take());
            $isComplete = true;
        } finally {
            $open->add(...self::takeLoaders($operators));
            $open->discard();

            if ($context->outerLoaders === null) {
                $context->log->releaseHeld();
            }

            $monitor?->finish($isComplete);
        }
    }

    /** @param list<Scan|Concat|Step> $operators */
    private static function begin(array $operators, Config $config, OpenLoaders $open, RunLog $log): void
    {
        foreach (self::sources($operators) as $source) {
            if ($source instanceof FileExtractor) {
                $source->reportTo($log->reads);
            }

            $rejects = $source instanceof RejectingSource ? $source->rejectLoader() : null;

            if ($source instanceof RejectingSource && $rejects !== null) {
                $source->rejectWithin($log->rejects());
                $open->add($log->rejects()->begin($rejects));
            }
        }

        foreach ($operators as $step) {
            $target = $step instanceof CheckStep ? $step->target : null;

            if ($target !== null) {
                $log->rejects()->forCheck($target, $config->backend());
                $open->add($log->rejects()->begin($target->loader));
            }
        }

        // Workers would report a batch's failure later, when the error handler can no longer be asked about it.
        $resources = $config->errorHandler() === null ? $config->resources() : $config->resources()->withOneThread();

        foreach (self::writes($operators) as $write) {
            if ($write->loader instanceof StagingLoader) {
                $write->loader->begin($write->input(), $resources);
            }

            $open->add($write->loader);

            if ($write->loader instanceof FileLoader || $write->loader instanceof TableLoader) {
                $write->loader->protect($log->reads);
            }
        }
    }

    /**
     * @param list<Scan|Concat|Step> $operators
     * @return array<int, WriteStep> one for each loader
     */
    private static function writes(array $operators): array
    {
        $writes = [];

        foreach ($operators as $step) {
            if (!$step instanceof WriteStep) {
                continue;
            }

            $id = spl_object_id($step->loader);

            if ($step->writesFiles() && array_key_exists($id, $writes)) {
                throw new InvalidArgumentException(
                    'A frame writes to the same file loader twice. Give each write() a loader of its own.',
                );
            }

            $writes[$id] = $step;
        }

        return $writes;
    }

    /**
     * @param list<Scan|Concat|Step> $operators
     * @return list<Extractor>
     */
    private static function sources(array $operators): array
    {
        $sources = [];

        foreach ($operators as $operator) {
            array_push($sources, ...$operator instanceof Scan ? Sources::within($operator->extractor) : []);
        }

        return $sources;
    }

    /**
     * @param list<Scan|Concat|Step> $operators
     * @return list<Loader> those that the sources have opened
     */
    private static function takeLoaders(array $operators): array
    {
        $loaders = [];

        foreach ($operators as $operator) {
            if ($operator instanceof Scan && $operator->extractor instanceof WritingSource) {
                array_push($loaders, ...$operator->extractor->takeLoaders());
            }
        }

        return $loaders;
    }
}
