<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Arrow;

/** @internal Converts between a decimal's text and its digits as a 128-bit two's complement integer. */
final class Decimal128
{
    /** So many digits fit a 64-bit integer, whatever they are. */
    private const SHORT_DIGITS = 18;

    private const LIMB = 0xFFFF_FFFF;
    private const GROUP_DIGITS = 9;
    private const GROUP = 1_000_000_000;

    public static function pack(string $decimal): string
    {
        $isNegative = $decimal[0] === '-';
        $digits = \ltrim(\str_replace('.', '', $decimal), '-0');

        if (\strlen($digits) <= self::SHORT_DIGITS) {
            $value = $isNegative ? -(int) $digits : (int) $digits;

            return \pack('PP', $value, $value >> 63);
        }

        $limbs = [0, 0, 0, 0];

        foreach (str_split(str_pad($digits, 5 * self::GROUP_DIGITS, '0', STR_PAD_LEFT), self::GROUP_DIGITS) as $group) {
            $carry = (int) $group;

            foreach ($limbs as $index => $limb) {
                $carry += $limb * self::GROUP;
                $limbs[$index] = $carry & self::LIMB;
                $carry >>= 32;
            }
        }

        return pack('V4', ...$isNegative ? self::negated($limbs) : $limbs);
    }

    /** @return string with exactly `scale` decimals */
    public static function unpack(int $low, int $high, int $scale): string
    {
        $digits = $high === ($low >> 63) ? \ltrim((string) $low, '-') : self::longDigits($low, $high);
        $digits = \str_pad($digits, $scale + 1, '0', STR_PAD_LEFT);

        return ($high < 0 ? '-' : '') . ($scale === 0 ? $digits : \substr_replace($digits, '.', -$scale, 0));
    }

    private static function longDigits(int $low, int $high): string
    {
        $limbs = [$low & self::LIMB, ($low >> 32) & self::LIMB, $high & self::LIMB, ($high >> 32) & self::LIMB];
        $limbs = array_reverse($high < 0 ? self::negated($limbs) : $limbs);
        $digits = '';

        while (array_sum($limbs) > 0) {
            $rest = 0;

            foreach ($limbs as $index => $limb) {
                $rest = ($rest << 32) | $limb;
                $limbs[$index] = intdiv($rest, self::GROUP);
                $rest %= self::GROUP;
            }

            $digits = sprintf('%09d%s', $rest, $digits);
        }

        return ltrim($digits, '0');
    }

    /**
     * @param array<int, int> $limbs lowest first
     * @return list<int>
     */
    private static function negated(array $limbs): array
    {
        $negated = [];
        $carry = 1;

        foreach ($limbs as $limb) {
            $carry += $limb ^ self::LIMB;
            $negated[] = $carry & self::LIMB;
            $carry >>= 32;
        }

        return $negated;
    }
}
