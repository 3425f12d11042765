<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Closure;
use DateTimeInterface;
use Flow\ETL\API\Arguments;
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

/**
 * A named expression, for `withColumns()`, `duplicateRow()` and `with()`.
 *
 * @param string|Definition $name
 * @param ScalarFunction|WindowFunction|Closure|DateTimeInterface|scalar|null $function a plain value is a literal
 */
function with_column(mixed $name, mixed $function): WithColumn
{
    return new WithColumn(
        $name instanceof Definition ? $name : Arguments::text('with_column', $name),
        $function instanceof Closure ? $function : Arguments::operand('with_column', $function),
    );
}
