<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\Reference\Reference;

/** `DataFrame::batchBy()`, waiting for a frame. */
final class BatchBy implements Transformation
{
    /**
     * @param string|Reference $column
     * @param ?int $minSize
     */
    public function __construct(
        private readonly mixed $column,
        private readonly mixed $minSize = null,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->batchBy($this->column, $this->minSize);
    }
}
