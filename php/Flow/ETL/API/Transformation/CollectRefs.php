<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\Reference\References;

/** `DataFrame::collectRefs()`, waiting for a frame. */
final class CollectRefs implements Transformation
{
    /** @param References $references */
    public function __construct(
        private readonly mixed $references,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->collectRefs($this->references);
    }
}
