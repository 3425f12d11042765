<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Runtime\ErrorHandler;

/** `DataFrame::onError()`, waiting for a frame. */
final class OnError implements Transformation
{
    /** @param ErrorHandler $handler */
    public function __construct(
        private readonly mixed $handler,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->onError($this->handler);
    }
}
