<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\Reference\Reference;

/** `DataFrame::repartition()`, waiting for a frame. */
final class Repartition implements Transformation
{
    /** @var array<array-key, string|Reference> */
    private readonly array $columns;

    /**
     * @param string|Reference $column
     * @param string|Reference ...$columns
     */
    public function __construct(
        private readonly mixed $column,
        mixed ...$columns,
    ) {
        $this->columns = $columns;
    }

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->repartition($this->column, ...$this->columns);
    }
}
