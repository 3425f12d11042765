<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Moves rows through a physical plan. The executor opens and closes the loaders around it.
 *
 * @internal
 */
interface Engine
{
    /** @return Generator<int, Rows> batches that are never empty */
    public function run(PhysicalPlan $plan, FlowContext $context): Generator;

    /** @return list<Placement> of the scan, then of each step */
    public function placements(PhysicalPlan $plan): array;
}
