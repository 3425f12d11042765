<?php

declare(strict_types=1);

namespace Flow\Types\Value;

/**
 * Long arithmetic on unsigned strings of digits, so that bcmath is not needed. Results may have leading zeros.
 *
 * @internal
 */
final class Digits
{
    /** This many digits always fit a 64-bit integer, also after an addition. */
    private const NATIVE = 18;

    /** The product of two limbs, plus carries, must fit a 64-bit integer. */
    private const LIMB_DIGITS = 9;
    private const LIMB = 1_000_000_000;

    /** Neither side may have leading zeros. */
    public static function compare(string $left, string $right): int
    {
        return strlen($left) === strlen($right) ? strcmp($left, $right) <=> 0 : strlen($left) <=> strlen($right);
    }

    public static function add(string $left, string $right): string
    {
        return self::combine($left, $right, 1);
    }

    /** `$left` must not be the smaller one. */
    public static function subtract(string $left, string $right): string
    {
        return self::combine($left, $right, -1);
    }

    public static function multiply(string $left, string $right): string
    {
        if ((strlen($left) + strlen($right)) <= self::NATIVE) {
            return (string) ((int) $left * (int) $right);
        }

        $factors = self::limbs($right);
        $product = [];

        foreach (self::limbs($left) as $i => $limb) {
            $carry = 0;

            foreach ($factors as $j => $factor) {
                $carry += ($product[$i + $j] ?? 0) + ($limb * $factor);
                $product[$i + $j] = $carry % self::LIMB;
                $carry = intdiv($carry, self::LIMB);
            }

            $product[$i + count($factors)] = $carry;
        }

        return self::text($product);
    }

    private static function combine(string $left, string $right, int $sign): string
    {
        if (strlen($left) <= self::NATIVE && strlen($right) <= self::NATIVE) {
            return (string) ((int) $left + ($sign * (int) $right));
        }

        $first = self::limbs($left);
        $second = self::limbs($right);
        $result = [];
        $carry = 0;

        for ($i = 0; $i <= max(count($first), count($second)); $i++) {
            $sum = ($first[$i] ?? 0) + ($sign * ($second[$i] ?? 0)) + $carry;
            $carry = $sum < 0 ? -1 : intdiv($sum, self::LIMB);
            $result[] = $sum - ($carry * self::LIMB);
        }

        return self::text($result);
    }

    /** @return list<int> least significant first */
    private static function limbs(string $digits): array
    {
        return array_map(
            static fn(string $limb): int => (int) strrev($limb),
            str_split(strrev($digits), self::LIMB_DIGITS),
        );
    }

    /** @param array<int, int> $limbs */
    private static function text(array $limbs): string
    {
        return implode('', array_map(static fn(int $limb): string => sprintf('%09d', $limb), array_reverse($limbs)));
    }
}
