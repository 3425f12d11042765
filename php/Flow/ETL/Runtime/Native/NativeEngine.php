<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\IO\Format\FileScan;
use Flow\ETL\IO\Native\Feed;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Operators\Step;
use Flow\ETL\Planning\Physical\HoldStep;
use Flow\ETL\Planning\Physical\KeyFilterStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Runtime\Engine\Batching;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Engine\Engine;
use Flow\ETL\Runtime\Engine\ErrorGuard;
use Flow\ETL\Runtime\Engine\PhpSteps;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Runtime\Profile\PipelineProfile;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Runs each longest row of nodes that have kernels as one native pipeline, and the others between them in PHP. Each
 * input of a union is a pipeline of its own, whose batches feed the next without becoming PHP values.
 *
 * @internal
 */
final class NativeEngine implements Engine
{
    public function run(PhysicalPlan $plan, FlowContext $context, Consumer $consumer): Generator
    {
        return self::lower($plan, $context, $consumer, $context->guard(), $consumer === Consumer::plan);
    }

    public function placement(PhysicalPlan $node): Placement
    {
        $part = $node->operator instanceof Step ? Translator::node($node) : Translator::source($node);

        return is_string($part) ? new Placement(false, $part) : new Placement(true);
    }

    /**
     * @param bool $isLockstep whether what takes the plan's rows may stop early
     *
     * @return Generator<int, Rows>
     */
    private static function lower(
        PhysicalPlan $plan,
        FlowContext $context,
        Consumer $consumer,
        ?ErrorGuard $guard,
        bool $isLockstep,
    ): Generator {
        $nodes = $plan->spine();
        $first = array_shift($nodes);
        $batching = new Batching($plan, $context);
        $held = self::takeHeld($nodes, $batching, $context);
        [$isLockstep, $lockstep] = $batching->hasRejects ? Lockstep::of($nodes, $guard, $isLockstep) : [false, []];
        $segments = Segment::split($nodes, $context, $consumer, $guard, $lockstep);
        [$operator, $source] = [$first->operator, $held ?? Translator::source($first)];

        if ($source instanceof FileScan) {
            self::pruneByKeys($source, $nodes, $context);
        }

        if (!$source instanceof FileScan && !$source instanceof Generator) {
            // The inputs of a union need not cut their batches if no PHP code can tell.
            $isUnseen = $segments[0]->isParallel || $segments[0]->inPhp === [] && !$consumer->isPhp();
            $inputs = $isUnseen && !$isLockstep ? Consumer::engine : Consumer::php;
            $source = PhpSteps::source(
                $first,
                $context,
                static fn(PhysicalPlan $input): Generator => self::lower(
                    $input,
                    $context,
                    $inputs,
                    $guard,
                    $isLockstep,
                ),
                $guard,
            );
        } elseif (
            $source instanceof FileScan
            && $operator instanceof Scan
            && ($isLockstep || $guard?->coversIo() === true)
        ) {
            // The scan is a pipeline of its own, whose workers read ahead all the same.
            $scan = $source;
            $run = static fn(): Generator => self::start($scan, new Segment(), $first->output(), $first, $context);
            $source = $isLockstep ? $scan->inLockstep($run) : $run();
            $source = $batching->cut($source, $isLockstep);
            $source = $guard?->scan($operator, $source) ?? $source;
        }

        $output = ($nodes[0]->inputs[0] ?? $plan)->output();

        foreach ($segments as $segment) {
            if ($segment->isLockstep && $source instanceof Generator) {
                $source = $batching->cut($source, false);
            }

            foreach ($segment->native as $step) {
                $batching->pass($step);
                $output = $step->output();
            }

            $batches = self::start($source, $segment, $output, $first, $context);
            $source = $segment->inPhp === []
                ? $batches
                : PhpSteps::run($segment->inPhp, $batches, $batching, $context, $guard);
        }

        return $batching->cut($source, $consumer->isPhp());
    }

    /**
     * @param list<PhysicalPlan> $nodes loses those up to the last hold
     * @return ?Generator<int, Rows> the rows of that hold
     */
    private static function takeHeld(array &$nodes, Batching $batching, FlowContext $context): ?Generator
    {
        for ($position = count($nodes) - 1; $position >= 0; $position--) {
            [$node, $step] = [$nodes[$position], $nodes[$position]->operator];

            if ($step instanceof HoldStep && HeldInput::isUsedIn($context)) {
                foreach (array_slice($nodes, 0, $position) as $passed) {
                    $batching->pass($passed->step());
                }

                $nodes = array_slice($nodes, $position + 1);

                return HeldInput::batches($node, $step, $context);
            }
        }

        return null;
    }

    /** @param list<PhysicalPlan> $nodes those after the scan, of which the first may be its own filter */
    private static function pruneByKeys(FileScan $scan, array $nodes, FlowContext $context): void
    {
        foreach (array_slice($nodes, 0, 2) as $node) {
            if ($node->operator instanceof KeyFilterStep && $node->operator->reachesScan) {
                $scan->prune = (new KeyFilterPart($node->operator, $context))->prune(...);
            }
        }
    }

    /**
     * @param FileScan|Generator<int, Rows> $source
     * @param PhysicalPlan $first the node that the spine starts with
     *
     * @return Generator<int, Rows>
     */
    private static function start(
        FileScan|Generator $source,
        Segment $segment,
        Schema $output,
        PhysicalPlan $first,
        FlowContext $context,
    ): Generator {
        if ($source instanceof Generator && $segment->native === []) {
            return $source;
        }

        [$monitor, $processor] = [$context->monitor, $segment->processor];
        $files = $source instanceof FileScan ? $source : null;
        $selection = $files?->selection();
        $scanParts = [
            ...($selection === null ? [] : [new PlainStep(['rows' => ['select' => $selection]])]),
            ...($files === null || $files->offset() === 0 ? [] : [PlainStep::slice($files->offset())]),
        ];
        $profiler = $context->config->profiler;
        $profile = $profiler === null
            ? null
            : PipelineProfile::of(
                $profiler,
                $files === null ? null : $first->operator,
                count($scanParts),
                $segment->native,
                $segment->owners,
            );
        $run = new Run(
            $source instanceof FileScan
                ? $source
                : new Feed($monitor?->into($processor, $source) ?? $source, $segment->isParallel),
            [...$scanParts, ...$segment->parts],
            $context->config->resources(),
            onPoll: $monitor?->native($first->operator, $files, $processor),
            declines: $context->log->declines,
            observer: $profile,
        );
        $batches = $profile?->relay($run->batches($output)) ?? $run->batches($output);

        return $monitor?->outOf($processor, $batches) ?? $batches;
    }
}
