<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Transformer\LimitTransformer;
use Flow\ETL\Operators\Transformer\UntilTransformer;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Runtime\Engine\ErrorGuard;

/**
 * Finds the steps that must not read ahead. Below a step that ends the read early, that would reject rows which the
 * PHP engine never gets to. And a handler of the user's own would hear of the rows in another order.
 *
 * @internal
 */
final class Lockstep
{
    /**
     * @param list<PhysicalPlan> $nodes a spine without its first node
     * @param bool $isAbove whether the step that takes the spine's rows runs in lockstep
     * @return array{bool, list<bool>} whether the source does, and each of the nodes
     */
    public static function of(array $nodes, ?ErrorGuard $guard, bool $isAbove): array
    {
        $isHeard = $guard?->isUsersOwn() === true;
        $isDue = $isAbove || $isHeard;
        $marks = [];

        foreach (array_reverse($nodes) as $node) {
            $step = $node->step();
            $readsAll = $step instanceof Processor && !$step instanceof JoinStep;
            $stops = ($step instanceof LimitTransformer || $step instanceof UntilTransformer) && !$step->drains;
            $isDue = $isHeard || $stops || $isDue && !$readsAll;
            $marks[] = $isDue && !$readsAll;
        }

        return [$isDue, array_reverse($marks)];
    }
}
