<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Flow\ETL\IO\Extractor;

/**
 * A source that gives the rows of a frame.
 *
 * @internal
 */
interface PlanSource extends Extractor
{
    /** What can take its place in the plan that reads it; null if it has to run by itself. */
    public function plan(): ?LogicalPlan;
}
