<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;

/** The default: the fastest backend that this PHP process has. */
final class AdaptiveBackend implements Backend
{
    private readonly Backend $backend;

    public function __construct()
    {
        $this->backend = new PhpBackend();
    }

    public function builder(Definition $definition): ColumnBuilder
    {
        return $this->backend->builder($definition);
    }

    public function column(Type $type, array $physicals): Column
    {
        return $this->backend->column($type, $physicals);
    }

    public function adopt(Column $column): Column
    {
        return $this->backend->adopt($column);
    }

    public function isNative(): bool
    {
        return $this->backend->isNative();
    }
}
