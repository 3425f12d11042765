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
    /**
     * @param GroupBy $groupBy
     * @param ?BucketingAlgorithmBuilder $algorithm
     */
    public function __construct(
        private readonly mixed $groupBy,
        private readonly mixed $algorithm = null,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->aggregateBy($this->groupBy, $this->algorithm);
    }
}
