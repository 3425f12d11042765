<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Calculator;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\Types\Value\RoundingRule;

enum Rounding implements RoundingRule
{
    case UNNECESSARY;
    case UP;
    case DOWN;
    case CEILING;
    case FLOOR;
    case HALF_UP;
    case HALF_DOWN;
    case HALF_CEILING;
    case HALF_FLOOR;
    case HALF_EVEN;

    /** @internal */
    public function roundsAwayFromZero(bool $negative, int $versusHalf, bool $odd): bool
    {
        return match ($this) {
            self::UNNECESSARY => throw new RuntimeException(
                'The result is not exact at this scale. Raise the scale or choose a rounding mode.',
            ),
            self::UP => true,
            self::DOWN => false,
            self::CEILING => !$negative,
            self::FLOOR => $negative,
            self::HALF_UP => $versusHalf >= 0,
            self::HALF_DOWN => $versusHalf > 0,
            self::HALF_CEILING => $versusHalf === 0 ? !$negative : $versusHalf > 0,
            self::HALF_FLOOR => $versusHalf === 0 ? $negative : $versusHalf > 0,
            self::HALF_EVEN => $versusHalf === 0 ? $odd : $versusHalf > 0,
        };
    }
}
