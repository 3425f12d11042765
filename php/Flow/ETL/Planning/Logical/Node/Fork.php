<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Planning\Logical\Source;
use Flow\ETL\Planning\Physical\BranchStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;

/**
 * Shows the rows of its first input to its second, a side chain that ends in a write. The rows go on unchanged.
 *
 * @internal
 */
final class Fork implements Source
{
    public function details(): array
    {
        return [];
    }

    public function bind(array $inputs): PhysicalPlan
    {
        return new PhysicalPlan(new BranchStep($inputs[0]->output(), $inputs[1]->operator->label()), $inputs);
    }
}
