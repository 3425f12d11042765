<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Rows;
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

    public function run(PhysicalPlan $plan, FlowContext $context, Consumer $consumer): Generator
    {
        return self::lower($plan, $context, $consumer, $context->guard());
    }

    public function placement(PhysicalPlan $node): Placement
    {
        return new Placement(native: false, reason: $this->reason);
    }

    /** @return Generator<int, Rows> */
    private static function lower(
        PhysicalPlan $plan,
        FlowContext $context,
        Consumer $consumer,
        ?ErrorGuard $guard,
    ): Generator {
        $nodes = $plan->spine();
        $first = array_shift($nodes);
        $batching = new Batching($plan, $context);
        $batches = PhpSteps::source(
            $first,
            $context,
            static fn(PhysicalPlan $input): Generator => self::lower($input, $context, Consumer::php, $guard),
            $guard,
        );

        return $batching->cut(PhpSteps::run($nodes, $batches, $batching, $context, $guard), $consumer->isPhp());
    }
}
