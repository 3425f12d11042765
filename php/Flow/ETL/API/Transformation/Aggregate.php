<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\Config\Algorithm\BucketingAlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\GroupedDataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\ScalarFunction;

/** What the function `aggregate()` returns. It follows a frame or a `group_by()`. */
final class Aggregate implements Transformation
{
    /** @param list<ScalarFunction|AggregatingFunction> $aggregations */
    public function __construct(
        private readonly array $aggregations,
        private readonly ?BucketingAlgorithmBuilder $algorithm = null,
    ) {}

    public function __invoke(DataFrame|GroupedDataFrame $dataFrame): DataFrame
    {
        if ($dataFrame instanceof DataFrame) {
            return $dataFrame->aggregate($this->aggregations, $this->algorithm);
        }

        return $this->algorithm === null
            ? $dataFrame->aggregate(...$this->aggregations)
            : throw new InvalidArgumentException('After group_by(), give the algorithm to group_by() itself.');
    }
}
