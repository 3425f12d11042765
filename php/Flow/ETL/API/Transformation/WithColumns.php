<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\WindowFunction;

/** `DataFrame::withColumns()`, waiting for a frame. */
final class WithColumns implements Transformation
{
    /** @param array<array-key, ScalarFunction|WindowFunction|Closure|WithColumn> $references */
    public function __construct(
        private readonly mixed $references,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->withColumns($this->references);
    }
}
