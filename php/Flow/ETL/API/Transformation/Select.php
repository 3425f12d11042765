<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\Reference\Reference;

/** `DataFrame::select()`, waiting for a frame. */
final class Select implements Transformation
{
    /** @var array<array-key, string|Reference> */
    private readonly array $columns;

    public function __construct(string|Reference ...$columns)
    {
        $this->columns = $columns;
    }

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->select(...$this->columns);
    }
}
