<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;

/** Keeps columns as Arrow arrays in the flow_php extension, and runs pipelines there. */
final class RustBackend implements Backend
{
    public function __construct()
    {
        Extension::require('RustBackend');
    }

    public function builder(Definition $definition): ColumnBuilder
    {
        return new ColumnBuilder($definition, $this);
    }

    /** @internal */
    public function column(Type $type, array $physicals): Column
    {
        return RustColumn::of($type, $physicals);
    }

    /** @internal */
    public function adopt(Column $column): Column
    {
        return RustColumn::from($column);
    }

    public function isNative(): bool
    {
        return true;
    }
}
