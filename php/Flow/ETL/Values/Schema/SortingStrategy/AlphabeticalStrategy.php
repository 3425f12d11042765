<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\SortingStrategy;

use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Schema\SortingStrategy;
use Flow\ETL\Values\SortOrder;

final class AlphabeticalStrategy implements SortingStrategy
{
    public function __construct(
        private readonly SortOrder $order = SortOrder::ASC,
    ) {}

    public function compare(Definition $left, Definition $right): int
    {
        return strcmp($left->name(), $right->name()) * ($this->order === SortOrder::ASC ? 1 : -1);
    }
}
