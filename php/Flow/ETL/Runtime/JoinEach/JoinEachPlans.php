<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\JoinEach;

use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\JoinEach;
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
        $started = array_shift($spine);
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

            $started = $node instanceof Join
                ? new LogicalPlan($node, [$started, self::started($part->inputs[1], $planner, $context)])
                : $part->over($started);
        }

        if ($source !== null && $source->lacksRightColumns()) {
            try {
                $planner->optimize($started);
            } catch (SchemaDefinitionNotFoundException) {
                // Only now is it worth surprising the factory with no rows.
                $source->askWithoutRows();
            }
        }

        return $started;
    }
}
