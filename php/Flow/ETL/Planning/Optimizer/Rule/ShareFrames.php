<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Logical\SourceRows;
use Flow\ETL\Planning\Optimizer\Joins\SharedFrames;
use Flow\ETL\Planning\Optimizer\WholePlanRule;

/** Computes a frame that is used more than once only once, if it is grouped or much smaller than its sources. */
final class ShareFrames implements WholePlanRule
{
    /** @param int $fewestRows smaller inputs are left alone */
    public function __construct(
        private readonly int $fewestRows = self::FEWEST_ROWS,
    ) {}

    public function apply(LogicalPlan $plan): LogicalPlan
    {
        return $plan->joins && self::repeatsNode($plan) && SourceRows::reach($plan, $this->fewestRows)
            ? (new SharedFrames($this->fewestRows))->rewrite($plan)
            : $plan;
    }

    private static function repeatsNode(LogicalPlan $plan): bool
    {
        $ids = array_map(
            spl_object_id(...),
            array_filter($plan->nodes(), static fn(object $node): bool => !$node instanceof Read),
        );

        return count(array_unique($ids)) < count($ids);
    }
}
