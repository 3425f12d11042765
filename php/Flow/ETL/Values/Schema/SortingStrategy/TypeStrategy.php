<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\SortingStrategy;

use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Schema\SortingStrategy;
use Flow\ETL\Values\Schema\SortingStrategy\TypeStrategy\TypePriorities;
use Flow\ETL\Values\SortOrder;

/** By the priorities of the types. Ties keep their order. */
final class TypeStrategy implements SortingStrategy
{
    public function __construct(
        private readonly TypePriorities $priorities = new TypePriorities(),
        private readonly SortOrder $order = SortOrder::ASC,
    ) {}

    public function compare(Definition $left, Definition $right): int
    {
        $order = $this->priorities->for($left) <=> $this->priorities->for($right);

        return $this->order === SortOrder::ASC ? $order : -$order;
    }
}
