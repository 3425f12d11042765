<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Values\Schema\Definition;

/** A named expression, for `withColumns()`, `duplicateRow()` and `with()`. */
final class WithColumn implements Transformation
{
    public function __construct(
        /** @internal */
        public readonly string|Definition $name,
        /** @internal */
        public readonly ScalarFunction|WindowFunction|Closure $function,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->withColumn($this->name, $this->function);
    }
}
