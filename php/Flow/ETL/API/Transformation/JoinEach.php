<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\Join\Condition;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor\ExtractorFactory;
use Flow\ETL\Values\Join\JoinType;

/** `DataFrame::joinEach()`, waiting for a frame. */
final class JoinEach implements Transformation
{
    /**
     * @param ExtractorFactory $factory
     * @param Expression|Condition|ScalarFunction|array<array-key, string|Reference|Condition|ScalarFunction>|string $on
     * @param string|JoinType $type
     */
    public function __construct(
        private readonly mixed $factory,
        private readonly mixed $on,
        private readonly mixed $type = JoinType::left,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->joinEach($this->factory, $this->on, $this->type);
    }
}
