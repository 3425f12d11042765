<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;

/** `DataFrame::limit()`, waiting for a frame. */
final class Limit implements Transformation
{
    /** @param ?int $limit */
    public function __construct(
        private readonly mixed $limit,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->limit($this->limit);
    }
}
