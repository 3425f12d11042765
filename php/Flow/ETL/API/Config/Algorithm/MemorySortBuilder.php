<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config\Algorithm;

use Flow\ETL\Operators\Spill\Budget;

final class MemorySortBuilder implements SortAlgorithmBuilder
{
    public function build(int $runBytes): Budget
    {
        return new Budget(limit: Budget::UNLIMITED);
    }
}
