<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\ScalarFunction;

/** `DataFrame::filters()`, waiting for a frame. */
final class Filters implements Transformation
{
    /** @param array<array-key, ScalarFunction|Closure> $functions */
    public function __construct(
        private readonly mixed $functions,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->filters($this->functions);
    }
}
