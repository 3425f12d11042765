<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;

/** `DataFrame::duplicateRow()`, waiting for a frame. */
final class DuplicateRow implements Transformation
{
    /** @var array<array-key, WithColumn> */
    private readonly array $columns;

    /** @param WithColumn ...$columns */
    public function __construct(
        private readonly mixed $condition,
        mixed ...$columns,
    ) {
        $this->columns = $columns;
    }

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->duplicateRow($this->condition, ...$this->columns);
    }
}
