<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Closure;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\Transformation\WithColumn;
use Flow\ETL\Flow;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Values\Schema\Definition;

/** Starts a frame, to be followed by `read()`. */
function data_frame(Config|ConfigBuilder|null $config = null): Flow
{
    return new Flow($config);
}

/** Short for `data_frame()`. */
function df(Config|ConfigBuilder|null $config = null): Flow
{
    return new Flow($config);
}

/** A named expression, for `withColumns()`, `duplicateRow()` and `with()`. */
function with_column(string|Definition $name, ScalarFunction|WindowFunction|Closure $function): WithColumn
{
    return new WithColumn($name, $function);
}
