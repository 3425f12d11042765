<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\JoinEach;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\JoinEach;
use Flow\ETL\Planning\Logical\Shorthand;
use Flow\ETL\Planning\Planner;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Runtime\OpenLoaders;

/**
 * Makes a plan with `joinEach()` fit for the planner, by starting it and reading on from its joined rows.
 *
 * @internal
 */
final class JoinEachPlans
{
    public static function started(LogicalPlan $plan, Planner $planner, FlowContext $context): LogicalPlan
    {
        $spine = $plan->spine();
        $start = static fn(LogicalPlan $input): LogicalPlan => self::started($input, $planner, $context);
        $started = array_shift($spine)->mapInputs($start);
        $source = null;

        foreach ($spine as $part) {
            $node = $part->node;

            if ($node instanceof JoinEach) {
                // Its factory sees rows from here on.
                $context->log->hasRowLeft = true;
                $source = new JoinEachExtractor(
                    $started,
                    $node,
                    $planner,
                    new FlowContext($context->config, outerLoaders: new OpenLoaders(), log: $context->log),
                );
                $started = LogicalPlan::read($source);

                continue;
            }

            $started =
                $node instanceof Join || $node instanceof Shorthand
                    ? new LogicalPlan($node, [$started, ...array_map($start, array_slice($part->inputs, 1))])
                    : $part->over($started);
        }

        if ($source !== null && $source->lacksRightColumns()) {
            try {
                $planner->optimize($started);
            } catch (InvalidArgumentException) {
                // Only now is it worth surprising the factory with no rows.
                $source->askWithoutRows();
            }
        }

        return $started;
    }
}
