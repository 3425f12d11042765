<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;

/** `DataFrame::crossJoin()`, waiting for a frame. */
final class CrossJoin implements Transformation
{
    public function __construct(
        private readonly DataFrame $dataFrame,
        private readonly string $prefix = '',
        private readonly string $suffix = '',
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->crossJoin($this->dataFrame, $this->prefix, $this->suffix);
    }
}
