<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;

/** `DataFrame::batchSize()`, waiting for a frame. */
final class BatchSize implements Transformation
{
    /** @param int $size */
    public function __construct(
        private readonly mixed $size,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->batchSize($this->size);
    }
}
