<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\Config\Algorithm\SortAlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\SortExpression;
use Flow\ETL\Values\Sort\SortColumn;

/** `DataFrame::sortBy()`, waiting for a frame. */
final class SortBy implements Transformation
{
    /** @var array<array-key, string|ScalarFunction|SortColumn|SortExpression|SortAlgorithmBuilder> */
    private readonly array $more;

    /**
     * @param string|ScalarFunction|SortColumn|SortExpression|References|array<array-key, string|ScalarFunction|SortColumn|SortExpression> $columns
     * @param string|ScalarFunction|SortColumn|SortExpression|SortAlgorithmBuilder|null $algorithm or the second key
     * @param string|ScalarFunction|SortColumn|SortExpression|SortAlgorithmBuilder ...$more
     */
    public function __construct(
        private readonly mixed $columns,
        private readonly mixed $algorithm = null,
        mixed ...$more,
    ) {
        $this->more = $more;
    }

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->sortBy($this->columns, $this->algorithm, ...$this->more);
    }
}
