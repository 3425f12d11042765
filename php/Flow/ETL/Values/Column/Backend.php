<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;

/** Decides where columns live: in PHP arrays or in the extension. */
interface Backend
{
    public function builder(Definition $definition): ColumnBuilder;

    /**
     * @internal
     *
     * @param list<mixed> $physicals trusted to fit the type
     */
    public function column(Type $type, array $physicals): Column;

    /**
     * The same values as a column of this backend.
     *
     * @internal
     */
    public function adopt(Column $column): Column;

    public function isNative(): bool;
}
