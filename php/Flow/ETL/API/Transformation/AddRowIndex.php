<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Operators\Transformer\AddRowIndex\StartFrom;
use Flow\ETL\Operators\Transformer\AddRowIndexTransformer;

/** Adds a column that numbers the rows. */
final class AddRowIndex implements Transformation
{
    public function __construct(
        private readonly string $indexColumn = 'index',
        private readonly StartFrom $startFrom = StartFrom::ZERO,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->with(new AddRowIndexTransformer($this->indexColumn, $this->startFrom));
    }
}
