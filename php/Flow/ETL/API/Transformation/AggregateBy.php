<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\Config\Algorithm\BucketingAlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Operators\GroupBy;

/** `DataFrame::aggregateBy()`, waiting for a frame. */
final class AggregateBy implements Transformation
{
    public function __construct(
        private readonly GroupBy $groupBy,
        private readonly ?BucketingAlgorithmBuilder $algorithm = null,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->aggregateBy($this->groupBy, $this->algorithm);
    }
}
