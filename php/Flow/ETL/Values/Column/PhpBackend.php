<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;

/** Keeps columns in plain arrays. It needs no extension and is the reference for the native backend. */
final class PhpBackend implements Backend
{
    public function builder(Definition $definition): ColumnBuilder
    {
        return new ColumnBuilder($definition, $this);
    }

    /** @internal */
    public function column(Type $type, array $physicals): PhpColumn
    {
        return new PhpColumn($type, $physicals);
    }

    /** @internal */
    public function adopt(Column $column): PhpColumn
    {
        return $column instanceof PhpColumn ? $column : new PhpColumn($column->type(), $column->physicals());
    }

    public function isNative(): bool
    {
        return false;
    }
}
