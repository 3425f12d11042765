<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema;

/** The order that `Schema::sort()` gives the columns. */
interface SortingStrategy
{
    public function compare(Definition $left, Definition $right): int;
}
