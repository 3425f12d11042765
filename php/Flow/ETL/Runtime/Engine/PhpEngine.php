<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;
use Flow\ETL\Runtime\FlowContext;
use Generator;

/**
 * Chains the steps' generators, so one batch at a time is pulled through all of them.
 *
 * @internal
 */
final class PhpEngine implements Engine
{
    /** @param string $reason why nothing runs natively */
    public function __construct(
        private readonly string $reason,
    ) {}

    public function run(PhysicalPlan $plan, FlowContext $context): Generator
    {
        $handler = $context->config->errorHandler();
        $guard = $handler === null ? null : new ErrorGuard($handler, $context->backend(), $context->log);
        $batches = $guard?->scan($plan->scan) ?? $plan->scan->run($context->backend());
        $batches = $context->monitor?->source($plan->scan, $batches) ?? $batches;

        foreach ($plan->steps as $position => $step) {
            $input = Batching::before($position, $plan, $batches, $context->backend());
            $batches = PhpSteps::run($step, $input, $context, $guard);
        }

        return Batching::before(count($plan->steps), $plan, $batches, $context->backend());
    }

    public function placements(PhysicalPlan $plan): array
    {
        return array_fill(0, count($plan->steps) + 1, new Placement(native: false, reason: $this->reason));
    }
}
