<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

use Closure;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Filter;

/**
 * Offers the conjuncts of a chain's filters to its source. It stops at the first node whose result depends on which
 * rows it is given.
 *
 * @internal
 */
final class Conjuncts
{
    /**
     * @param Closure(ScalarFunction, bool): bool $take gets a conjunct in the names of the source, and whether one
     *     that stays may guard it; returns whether it need not be tested in the chain
     * @return list<Node> the chain without those that were taken
     */
    public static function offer(LogicalPlan $plan, Closure $take): array
    {
        $names = $plan->source()->schema()->names();

        return self::among($plan->chain(), new Origins(array_combine($names, $names)), $take);
    }

    /**
     * As `offer()`, for a part of a chain.
     *
     * @param list<Node> $chain
     * @param Closure(ScalarFunction, bool): bool $take
     * @return list<Node>
     */
    public static function among(array $chain, Origins $origins, Closure $take): array
    {
        $isGuarded = false;
        $nodes = [];

        foreach ($chain as $node) {
            if (!$node instanceof Filter) {
                $origins->pass($node);
                $nodes[] = $node;

                continue;
            }

            $kept = [];

            foreach ($node->conjuncts() as $conjunct) {
                $traced = $origins->trace($conjunct);

                if ($traced === null || !$take($traced, $isGuarded || $node->isHint)) {
                    $kept[] = $conjunct;
                    $isGuarded = true;
                }
            }

            if ($kept !== []) {
                $nodes[] = Filter::of($kept, $node->isHint);
            }
        }

        return $nodes;
    }

    /** @param list<Node> $chain */
    public static function count(array $chain): int
    {
        return array_sum(array_map(static fn(Node $node): int => $node instanceof Filter
            ? count($node->conjuncts())
            : 0, $chain));
    }

    public static function standIn(LogicalPlan $plan): bool
    {
        return self::count($plan->chain()) > 0;
    }
}
