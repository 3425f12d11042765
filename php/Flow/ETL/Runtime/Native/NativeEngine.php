<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\IO\Native\Feed;
use Flow\ETL\IO\Native\FileScan;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Runtime\Engine\Batching;
use Flow\ETL\Runtime\Engine\Engine;
use Flow\ETL\Runtime\Engine\PhpSteps;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Runs each longest stretch of steps that have kernels as one native pipeline, and the others between them in PHP.
 *
 * @internal
 */
final class NativeEngine implements Engine
{
    public function run(PhysicalPlan $plan, FlowContext $context): Generator
    {
        $backend = $context->backend();
        $scan = Translator::scan($plan->scan);
        $source = is_string($scan) ? $plan->scan->run($backend) : $scan;
        $source = $source instanceof Generator ? $context->monitor?->source($plan->scan, $source) ?? $source : $source;
        $stretch = [];
        $processor = null;
        $isParallel = false;

        foreach (Translator::steps($plan, $context) as $position => $part) {
            $step = $plan->steps[$position];

            if ($part instanceof Part) {
                $stretch[] = $part;
                $processor = $step instanceof Processor ? $step : $processor;
                // Past a processor, or a write that ends the run, no PHP code can tell how its input was read.
                $isParallel =
                    $isParallel
                    || $step instanceof Processor
                    || $step instanceof WriteStep && !$plan->handsOutRows && !isset($plan->steps[$position + 1]);

                continue;
            }

            $batches = self::start($source, $stretch, $isParallel, $step->input(), $plan->scan, $processor, $context);
            $source = PhpSteps::run($step, Batching::before($position, $plan, $batches, $backend), $context);
            [$stretch, $isParallel, $processor] = [[], false, null];
        }

        $batches = self::start($source, $stretch, $isParallel, $plan->output(), $plan->scan, $processor, $context);

        return Batching::before(count($plan->steps), $plan, $batches, $backend);
    }

    public function placements(PhysicalPlan $plan): array
    {
        return array_map(
            static fn(Part|string $part): Placement => is_string($part)
                ? new Placement(false, $part)
                : new Placement(true),
            [Translator::scan($plan->scan), ...Translator::steps($plan)],
        );
    }

    /**
     * @param FileScan|Generator<int, Rows> $source
     * @param list<Part> $steps
     * @param ?Step $processor the last among them, which a heartbeat names as the stage
     *
     * @return Generator<int, Rows>
     */
    private static function start(
        FileScan|Generator $source,
        array $steps,
        bool $isParallel,
        Schema $output,
        Scan $scan,
        ?Step $processor,
        FlowContext $context,
    ): Generator {
        if ($source instanceof Generator && $steps === []) {
            return $source;
        }

        $monitor = $context->monitor;
        $files = $source instanceof FileScan ? $source : null;
        $run = new Run(
            $source instanceof FileScan
                ? $source
                : new Feed($monitor?->into($processor, $source) ?? $source, $isParallel),
            [...($files?->steps() ?? []), ...$steps],
            $context->config->resources(),
            onPoll: $monitor?->native($scan, $files, $processor),
        );

        return $monitor?->outOf($processor, $run->batches($output)) ?? $run->batches($output);
    }
}
