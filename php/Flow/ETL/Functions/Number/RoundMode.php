<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Number;

use Flow\Types\Value\RoundingRule;

/**
 * PHP's four `PHP_ROUND_HALF_*` modes.
 *
 * @internal
 */
enum RoundMode: int implements RoundingRule
{
    case halfUp = 1;
    case halfDown = 2;
    case halfEven = 3;
    case halfOdd = 4;

    public function roundsAwayFromZero(bool $negative, int $versusHalf, bool $odd): bool
    {
        return (
            $versusHalf !== 0
                ? $versusHalf > 0
                : match ($this) {
                    self::halfUp => true,
                    self::halfDown => false,
                    self::halfEven => $odd,
                    self::halfOdd => !$odd,
                }
        );
    }
}
