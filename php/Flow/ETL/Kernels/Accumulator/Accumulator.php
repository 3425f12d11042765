<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

/**
 * The running state of one aggregate, for all groups.
 *
 * @internal
 */
interface Accumulator
{
    /**
     * @param list<int> $groups the group of each row
     * @param list<mixed> $values the physical value of each row
     */
    public function add(array $groups, array $values): void;

    /** @return array<int, mixed> physical results by group; a group that is left out gets the function's default */
    public function results(): array;
}
