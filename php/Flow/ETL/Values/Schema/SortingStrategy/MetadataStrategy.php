<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\SortingStrategy;

use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Schema\SortingStrategy;
use Flow\ETL\Values\SortOrder;

/** By one value of the metadata. In either direction, columns without it come last, and ties ascend by name. */
final class MetadataStrategy implements SortingStrategy
{
    public function __construct(
        private readonly string $key,
        private readonly SortOrder $order = SortOrder::ASC,
    ) {}

    public function compare(Definition $left, Definition $right): int
    {
        [$first, $second] = [$left->metadata(), $right->metadata()];
        $order = $first->has($this->key) && $second->has($this->key)
            ? ([$first->get($this->key)] <=> [$second->get($this->key)]) * ($this->order === SortOrder::ASC ? 1 : -1)
            : $second->has($this->key) <=> $first->has($this->key);

        return $order === 0 ? strcmp($left->name(), $right->name()) : $order;
    }
}
