<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\Functions\ScalarFunction;

/** A named expression, for `withColumns()`. */
final class WithColumn
{
    public function __construct(
        public readonly string $name,
        public readonly ScalarFunction $function,
    ) {}
}
