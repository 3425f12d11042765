<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Shorthand;

/**
 * A distinct on all columns.
 *
 * @internal
 */
final class DistinctRows extends Shorthand
{
    public function __construct(
        private readonly Budget $budget,
    ) {}

    public function details(): array
    {
        return [];
    }

    public function expand(array $inputs): LogicalPlan
    {
        $columns = $inputs[0]->schema()->names();

        return $inputs[0]->then($columns === [] ? new Limit(1) : new Distinct($columns, $this->budget));
    }
}
