<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;

/** The default: the fastest backend that this PHP process has. */
final class AdaptiveBackend implements Backend
{
    private static ?Backend $chosen = null;

    private readonly Backend $backend;

    public function __construct()
    {
        $this->backend = self::$chosen ?? self::choose();
    }

    public function builder(Definition $definition): ColumnBuilder
    {
        return $this->backend->builder($definition);
    }

    /** @internal */
    public function column(Type $type, array $physicals): Column
    {
        return $this->backend->column($type, $physicals);
    }

    /** @internal */
    public function adopt(Column $column): Column
    {
        return $this->backend->adopt($column);
    }

    public function isNative(): bool
    {
        return $this->backend->isNative();
    }

    private static function choose(): Backend
    {
        $problem = Extension::problem();
        // Stored before the warning, which an error handler may turn into an exception.
        $backend = $problem === null ? new RustBackend() : new PhpBackend();
        self::$chosen = $backend;

        if ($problem !== null && Extension::isLoaded()) {
            trigger_error("Flow Native runs in plain PHP, because {$problem}.", E_USER_WARNING);
        }

        return $backend;
    }
}
