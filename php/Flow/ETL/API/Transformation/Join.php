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
    /** @param Expression|Condition|ScalarFunction|array<array-key, string|Reference|Condition|ScalarFunction>|string $on */
    public function __construct(
        private readonly DataFrame $dataFrame,
        private readonly Expression|Condition|ScalarFunction|array|string $on,
        private readonly string|JoinType $type = JoinType::left,
        private readonly ?JoinAlgorithmBuilder $algorithm = null,
        private readonly string $suffix = '',
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->join($this->dataFrame, $this->on, $this->type, $this->algorithm, $this->suffix);
    }
}
