<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Flow\ETL\Planning\Physical\PhysicalPlan;

/**
 * What a chain of verbs starts from: a read, or a node with several inputs.
 *
 * @internal
 */
interface Source
{
    /** @return list<string> what `explain()` prints under its name */
    public function details(): array;

    /** @param list<PhysicalPlan> $inputs */
    public function bind(array $inputs): PhysicalPlan;
}
