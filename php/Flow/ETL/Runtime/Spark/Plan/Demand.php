<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Closure;

/**
 * What the steps further on can see of some rows, besides their values. Order is costly on a cluster, so it is worked
 * out from the result down, and kept only as far as it shows.
 *
 * @internal
 */
final class Demand
{
    /**
     * @param list<int> $ties the order shows only among rows that are equal in these columns
     * @param bool $isBuildSide whether the rows go to the right side of a join, which is a run of its own
     */
    public function __construct(
        public readonly bool $seesOrder,
        public readonly bool $seesBatches,
        public readonly bool $isBuildSide = false,
        public readonly array $ties = [],
    ) {}

    /**
     * For the input of a step that sets its own batches.
     *
     * @param array<int, int> $ties
     */
    public function gathered(bool $seesOrder, array $ties = []): self
    {
        return new self($seesOrder, false, $this->isBuildSide, array_values($ties));
    }

    /**
     * For the input of a step that goes by the order.
     *
     * @param array<int, int> $ties
     */
    public function ordered(array $ties = []): self
    {
        return new self(true, $this->seesBatches, $this->isBuildSide, array_values($ties));
    }

    /** @param Closure(int): ?int $behind the input column that an output column repeats */
    public function through(Closure $behind): self
    {
        $ties = array_values(array_filter(array_map($behind, $this->ties), is_int(...)));

        return new self($this->seesOrder, $this->seesBatches, $this->isBuildSide, $ties);
    }

    /** For the input of a step that sets that column. */
    public function without(int $column): self
    {
        return $this->through(static fn(int $tie): ?int => $tie === $column ? null : $tie);
    }

    /**
     * Whether the order shows between rows that differ in those columns.
     *
     * @param list<int> $keys
     */
    public function seesOrderAcross(array $keys): bool
    {
        return $this->seesOrder && array_diff($keys, $this->ties) !== [];
    }
}
