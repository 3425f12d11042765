<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Reference;

use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Sort\SortColumn;

/** A column by name, perhaps with an alias. `ref()` gives one. */
interface Reference extends ScalarFunction
{
    /** The alias if there is one, else the column. */
    public function name(): string;

    /** The column that is read. */
    public function to(): string;

    public function hasAlias(): bool;

    public function as(string $alias): self;

    public function asc(NullsOrder $nulls = NullsOrder::FIRST): SortColumn;

    public function desc(NullsOrder $nulls = NullsOrder::LAST): SortColumn;
}
