<?php

declare(strict_types=1);

namespace Flow\Types\Value;

/** @internal */
interface RoundingRule
{
    /**
     * Asked only when the digits that are cut off are not all zero.
     *
     * @param int $versusHalf how those digits compare with one half: -1, 0 or 1
     * @param bool $odd whether the last digit that stays is odd
     */
    public function roundsAwayFromZero(bool $negative, int $versusHalf, bool $odd): bool;
}
