<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\ScalarFunction;

/** `DataFrame::filter()`, waiting for a frame. */
final class Filter implements Transformation
{
    /** @param ScalarFunction|Closure $function */
    public function __construct(
        private readonly mixed $function,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->filter($this->function);
    }
}
