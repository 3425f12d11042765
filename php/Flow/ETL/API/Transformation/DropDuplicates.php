<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\ScalarFunction;

/** `DataFrame::dropDuplicates()`, waiting for a frame. */
final class DropDuplicates implements Transformation
{
    /** @var array<array-key, string|ScalarFunction|array<array-key, string|ScalarFunction>> */
    private readonly array $columns;

    /** @param string|ScalarFunction|array<array-key, string|ScalarFunction> ...$columns */
    public function __construct(mixed ...$columns)
    {
        $this->columns = $columns;
    }

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->dropDuplicates(...$this->columns);
    }
}
