<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\ScalarFunction;

/** `DataFrame::until()`, waiting for a frame. */
final class Until implements Transformation
{
    /** @param ScalarFunction $function */
    public function __construct(
        private readonly mixed $function,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->until($this->function);
    }
}
