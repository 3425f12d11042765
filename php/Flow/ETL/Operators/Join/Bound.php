<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

use Flow\ETL\Functions\Comparison\ComparisonOperator;

/**
 * A left column is less or greater than a right one of the same type.
 *
 * @internal
 */
final class Bound
{
    public function __construct(
        public readonly int $left,
        public readonly ComparisonOperator $operator,
        public readonly int $right,
    ) {}

    /**
     * Turns the ranks of right values so that the bound asks for `right <= left`.
     *
     * @param list<?int> $ranks
     * @return list<?int>
     */
    public function ofRight(array $ranks): array
    {
        return $this->operator->answers()[1]
            ? $ranks
            : array_map(static fn(?int $rank): ?int => $rank === null ? null : -$rank, $ranks);
    }

    /**
     * The same for left values.
     *
     * @param list<?int> $ranks
     * @return list<?int>
     */
    public function ofLeft(array $ranks): array
    {
        return $this->operator->answers()[0]
            ? $this->ofRight($ranks)
            : array_map(static fn(?int $rank): ?int => $rank === null ? null : $rank - 1, $this->ofRight($ranks));
    }
}
