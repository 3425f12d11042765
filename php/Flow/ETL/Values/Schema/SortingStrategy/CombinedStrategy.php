<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\SortingStrategy;

use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Schema\SortingStrategy;

/** The second strategy orders the columns that the first leaves tied. */
final class CombinedStrategy implements SortingStrategy
{
    public function __construct(
        private readonly SortingStrategy $primary,
        private readonly SortingStrategy $secondary,
    ) {}

    public function compare(Definition $left, Definition $right): int
    {
        $order = $this->primary->compare($left, $right);

        return $order === 0 ? $this->secondary->compare($left, $right) : $order;
    }
}
