<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;

/** `DataFrame::crossJoin()`, waiting for a frame. */
final class CrossJoin implements Transformation
{
    /**
     * @param DataFrame $dataFrame
     * @param string $prefix
     * @param string $suffix
     */
    public function __construct(
        private readonly mixed $dataFrame,
        private readonly mixed $prefix = '',
        private readonly mixed $suffix = '',
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->crossJoin($this->dataFrame, $this->prefix, $this->suffix);
    }
}
