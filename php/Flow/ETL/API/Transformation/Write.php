<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\Branch;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transactional;
use Flow\ETL\API\Transformation;
use Flow\ETL\IO\Loader;

/** `DataFrame::write()`, waiting for a frame. */
final class Write implements Transformation
{
    /** @param Loader|Branch|Transactional $write */
    public function __construct(
        private readonly mixed $write,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->write($this->write);
    }
}
