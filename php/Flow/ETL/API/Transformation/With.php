<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Operators\Transformer;

/** `DataFrame::with()`, waiting for a frame. */
final class With implements Transformation
{
    /** @param Transformer|Transformation|Closure $transformer */
    public function __construct(
        private readonly mixed $transformer,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->with($this->transformer);
    }
}
