<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\Config\Algorithm\JoinAlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\Join\Condition;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Join\JoinType;

/** `DataFrame::join()`, waiting for a frame. */
final class Join implements Transformation
{
    /**
     * @param DataFrame $dataFrame
     * @param Expression|Condition|ScalarFunction|array<array-key, string|Reference|Condition|ScalarFunction>|string $on
     * @param string|JoinType $type
     * @param ?JoinAlgorithmBuilder $algorithm
     * @param string $suffix
     */
    public function __construct(
        private readonly mixed $dataFrame,
        private readonly mixed $on,
        private readonly mixed $type = JoinType::left,
        private readonly mixed $algorithm = null,
        private readonly mixed $suffix = '',
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->join($this->dataFrame, $this->on, $this->type, $this->algorithm, $this->suffix);
    }
}
