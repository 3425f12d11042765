<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config\Algorithm;

use Flow\ETL\Operators\Spill\Budget;

/** How a step that holds rows uses memory. Only the library implements it. */
interface AlgorithmBuilder
{
    /**
     * @internal
     * @param int $runBytes the budget of the run, which holds unless the algorithm has its own
     */
    public function build(int $runBytes): Budget;
}
