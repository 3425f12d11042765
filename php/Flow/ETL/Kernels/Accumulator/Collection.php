<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * All values of each group, nulls included, in input order.
 *
 * @internal
 */
final class Collection implements Growing, NeverNull
{
    /** @var array<int, list<mixed>> */
    private array $lists = [];

    public function add(array $groups, array $values): void
    {
        foreach ($groups as $row => $group) {
            $this->lists[$group][] = $values[$row];
        }
    }

    /** @return array<int, list<mixed>> */
    public function results(): array
    {
        return $this->lists;
    }

    /** @return list<mixed> */
    public function blank(): array
    {
        return [];
    }
}
