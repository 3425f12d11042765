<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\ErrorHandler;

use Flow\ETL\IO\Extractor;
use Throwable;

final class ExtractionError
{
    public function __construct(
        public readonly Throwable $cause,
        public readonly Extractor $extractor,
    ) {}
}
