<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\ErrorHandler;

use Flow\ETL\Values\Rows;
use Throwable;

final class TransformationError
{
    /** @param Rows $rows the one row that the step failed on */
    public function __construct(
        public readonly Throwable $cause,
        public readonly Rows $rows,
    ) {}
}
