<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Number;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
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

    /** A rounding in either of its spellings. */
    public static function of(string $user, Literal|Rounding|int $given): RoundingRule
    {
        /** @var scalar|array<array-key, mixed>|object|null $value */
        $value = $given instanceof Literal ? $given->value : $given;

        return (
            (is_int($value) ? self::tryFrom($value) : null)
            ?? (
                $value instanceof Rounding
                    ? $value
                    : throw new InvalidArgumentException(
                        "{$user} needs a Rounding or a PHP_ROUND_HALF_* constant, but got "
                        . Expressions::print(new Literal($value))
                        . '.',
                    )
            )
        );
    }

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
