<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Number;

use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Value\Decimals;

/**
 * Arithmetic on columns of physical values. Each method gives a result for every value on the right,
 * or stops before the first row that has none.
 *
 * @internal
 */
final class Calculations
{
    /** Beyond this exponent, the digits of an exact power cost far more than a float can show of them. */
    private const LARGEST_EXACT_EXPONENT = 64;

    /**
     * @param list<mixed> $left
     * @param list<mixed> $right
     * @return list<?int>
     */
    public static function integers(ArithmeticOperator $operator, array $left, array $right): array
    {
        $symbol = $operator->value;
        $results = [];

        /** @var ?int $b */
        foreach ($right as $row => $b) {
            /** @var ?int $a */
            $a = $left[$row];

            if ($a === null || $b === null) {
                $results[] = null;
                continue;
            }

            /** @var int|float|null $result PHP turns an overflow into a float */
            $result = match ($symbol) {
                '+' => $a + $b,
                '-' => $a - $b,
                '*' => $a * $b,
                '%' => $b > 0 ? ($a % $b) + (($a % $b) < 0 ? $b : 0) : null,
                default => $b >= 0 ? $a ** $b : null,
            };

            if (!\is_int($result)) {
                break;
            }

            $results[] = $result;
        }

        return $results;
    }

    /**
     * @param list<mixed> $left
     * @param list<mixed> $right
     * @return list<?float>
     */
    public static function floats(ArithmeticOperator $operator, array $left, array $right): array
    {
        $symbol = $operator->value;
        $results = [];

        /** @var ?float $b */
        foreach ($right as $row => $b) {
            /** @var ?float $a */
            $a = $left[$row];

            if ($a === null || $b === null) {
                $results[] = null;
                continue;
            }

            if ($b === 0.0 && $symbol === '/') {
                break;
            }

            $results[] = match ($symbol) {
                '+' => $a + $b,
                '-' => $a - $b,
                '*' => $a * $b,
                '/' => $a / $b,
                // PHP 8.4 deprecates a negative power of zero.
                default => $a === 0.0 && $b < 0.0 ? fdiv(1.0, $a ** (-$b)) : $a ** $b,
            };
        }

        return $results;
    }

    /**
     * @param list<mixed> $left
     * @param list<mixed> $right
     * @return list<?float>
     */
    public static function exactFloats(ArithmeticOperator $operator, array $left, array $right): array
    {
        $results = [];

        foreach (self::floats($operator, $left, $right) as $row => $rough) {
            $a = floatval($left[$row]);
            $b = floatval($right[$row]);
            $results[] = match (true) {
                $rough === null || !is_finite($a) || !is_finite($b) => $rough,
                $operator !== ArithmeticOperator::power => floatval(self::exact(
                    $operator,
                    Decimals::fromFloat($a),
                    Decimals::fromFloat($b),
                )),
                $b < 0.0 || $b > self::LARGEST_EXACT_EXPONENT => $rough,
                default => floatval(array_reduce(
                    array_fill(0, abs((int) $b), Decimals::fromFloat($a)),
                    Decimals::multiply(...),
                    '1',
                )),
            };
        }

        return $results;
    }

    /**
     * @param list<mixed> $left
     * @param list<mixed> $right
     * @return list<?string>
     */
    public static function decimals(ArithmeticOperator $operator, array $left, array $right, DecimalType $type): array
    {
        $results = [];

        /** @var ?string $b */
        foreach ($right as $row => $b) {
            /** @var ?string $a */
            $a = $left[$row];
            $result = $a === null || $b === null ? null : self::exact($operator, $a, $b);

            if ($result !== null && !$type->holds($result)) {
                break;
            }

            $results[] = $result;
        }

        return $results;
    }

    private static function exact(ArithmeticOperator $operator, string $left, string $right): string
    {
        return match ($operator) {
            ArithmeticOperator::plus => Decimals::add($left, $right),
            ArithmeticOperator::minus => Decimals::subtract($left, $right),
            default => Decimals::multiply($left, $right),
        };
    }
}
