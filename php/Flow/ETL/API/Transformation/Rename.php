<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;

/** `DataFrame::rename()`, waiting for a frame. */
final class Rename implements Transformation
{
    /**
     * @param string $from
     * @param string $to
     */
    public function __construct(
        private readonly mixed $from,
        private readonly mixed $to,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->rename($this->from, $this->to);
    }
}
