<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Placement;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Lowers a physical plan to work of its own kind, and moves the rows. The executor opens and closes the loaders around it.
 *
 * @internal
 */
interface Engine
{
    /** @return Generator<int, Rows> batches that are never empty */
    public function run(PhysicalPlan $plan, FlowContext $context, Consumer $consumer): Generator;

    /** Where the top node of the plan runs and, if not natively, why. */
    public function placement(PhysicalPlan $node): Placement;
}
