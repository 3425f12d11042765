<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\Config\Algorithm\SortAlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Values\Sort\SortColumn;

/** `DataFrame::sortBy()`, waiting for a frame. */
final class SortBy implements Transformation
{
    /** @param array<array-key, string|Reference|SortColumn>|string|Reference|References|SortColumn $columns */
    public function __construct(
        private readonly array|string|Reference|References|SortColumn $columns,
        private readonly ?SortAlgorithmBuilder $algorithm = null,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->sortBy($this->columns, $this->algorithm);
    }
}
