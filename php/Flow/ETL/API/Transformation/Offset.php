<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;

/** `DataFrame::offset()`, waiting for a frame. */
final class Offset implements Transformation
{
    /** @param ?int $offset */
    public function __construct(
        private readonly mixed $offset,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->offset($this->offset);
    }
}
