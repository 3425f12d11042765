<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\Reference\Reference;

/** `DataFrame::drop()`, waiting for a frame. */
final class Drop implements Transformation
{
    /** @var array<array-key, string|Reference> */
    private readonly array $columns;

    /** @param string|Reference ...$columns */
    public function __construct(mixed ...$columns)
    {
        $this->columns = $columns;
    }

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->drop(...$this->columns);
    }
}
