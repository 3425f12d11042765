<?php

declare(strict_types=1);

namespace Flow\Types\Value;

use Flow\Types\Exception\InvalidArgumentException;

/**
 * Exact arithmetic on plain decimal strings such as "-12.50". Results never read "-0".
 *
 * @internal
 */
final class Decimals
{
    /** Covers every float, and keeps "1e999999999" from exhausting memory. */
    private const MAX_EXPONENT = 400;

    /** Any numeric text, exponents included, as a plain decimal. Null if it is not a number. */
    public static function parse(string $text): ?string
    {
        $parts = [];

        if (preg_match('/^\s*([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?\s*$/Di', $text, $parts) !== 1) {
            return null;
        }

        $fraction = $parts[3] ?? '';
        $exponent = (int) ($parts[4] ?? 0);

        if (abs($exponent) > self::MAX_EXPONENT) {
            return null;
        }

        $scale = strlen($fraction) - $exponent;

        return self::join($parts[1] === '-', $parts[2] . $fraction . str_repeat('0', max(0, -$scale)), max(0, $scale));
    }

    /** The shortest digits that read back as this float. */
    public static function fromFloat(float $value): string
    {
        return (
            self::parse(str_replace(
                '.0e',
                'e',
                sprintf('%.*h', -1, $value),
            )) ?? throw new InvalidArgumentException(sprintf('%s is not a decimal number.', Preview::of($value)))
        );
    }

    /** The number of digits after the point. */
    public static function scale(string $number): int
    {
        $point = strpos($number, '.');

        return $point === false ? 0 : strlen($number) - $point - 1;
    }

    /** Any numeric text with exactly `$scale` decimals; surplus ones round half away from zero. */
    public static function normalize(string $number, int $scale): string
    {
        return self::round(
            self::parse($number) ?? throw new InvalidArgumentException(sprintf(
                '%s is not a decimal number.',
                Preview::of($number),
            )),
            $scale,
        );
    }

    /**
     * The result has exactly `$scale` decimals. A negative scale rounds to tens, hundreds and so on.
     *
     * @param ?RoundingRule $mode null rounds half away from zero
     */
    public static function round(string $number, int $scale, ?RoundingRule $mode = null): string
    {
        $negative = $number[0] === '-';
        $surplus = self::scale($number) - $scale;

        if ($surplus <= 0) {
            return self::join($negative, self::digits($number, $scale), $scale);
        }

        $digits = str_pad(self::digits($number, self::scale($number)), $surplus + 1, '0', STR_PAD_LEFT);
        $kept = substr($digits, 0, -$surplus);
        $cut = rtrim(substr($digits, -$surplus), '0');
        $versusHalf = strcmp($cut, '5') <=> 0;

        if (
            $cut !== ''
            && ($mode?->roundsAwayFromZero($negative, $versusHalf, ((int) $kept[-1] % 2) === 1) ?? $versusHalf >= 0)
        ) {
            $kept = Digits::add($kept, '1');
        }

        return self::join($negative, $kept . str_repeat('0', max(0, -$scale)), max(0, $scale));
    }

    /** The result keeps the larger scale. */
    public static function add(string $left, string $right): string
    {
        $scale = max(self::scale($left), self::scale($right));
        $first = self::digits($left, $scale);
        $second = self::digits($right, $scale);
        $negative = $left[0] === '-';

        return match (true) {
            $negative === ($right[0] === '-') => self::join($negative, Digits::add($first, $second), $scale),
            Digits::compare($first, $second) >= 0 => self::join($negative, Digits::subtract($first, $second), $scale),
            default => self::join(!$negative, Digits::subtract($second, $first), $scale),
        };
    }

    public static function subtract(string $left, string $right): string
    {
        return self::add($left, $right[0] === '-' ? substr($right, 1) : "-{$right}");
    }

    /** The scales add up. */
    public static function multiply(string $left, string $right): string
    {
        return self::join(
            ($left[0] === '-') !== ($right[0] === '-'),
            Digits::multiply(self::digits($left, self::scale($left)), self::digits($right, self::scale($right))),
            self::scale($left) + self::scale($right),
        );
    }

    /** -1, 0 or 1. The scales may differ. */
    public static function compare(string $left, string $right): int
    {
        $scale = max(self::scale($left), self::scale($right));
        $first = self::digits($left, $scale);
        $second = self::digits($right, $scale);
        $sign = $left[0] === '-' ? -1 : 1;

        if (($left[0] === '-') === ($right[0] === '-')) {
            return $sign * Digits::compare($first, $second);
        }

        return $first === '' && $second === '' ? 0 : $sign;
    }

    /** The magnitude times 10^scale, without leading zeros. The scale is at least the number's own. */
    private static function digits(string $number, int $scale): string
    {
        return ltrim(str_replace('.', '', $number) . str_repeat('0', max(0, $scale - self::scale($number))), '-0');
    }

    private static function join(bool $negative, string $digits, int $scale): string
    {
        $significant = ltrim($digits, '0');
        $padded = str_pad($significant, $scale + 1, '0', STR_PAD_LEFT);

        return (
            ($negative && $significant !== '' ? '-' : '')
            . ($scale === 0 ? $padded : substr($padded, 0, -$scale) . '.' . substr($padded, -$scale))
        );
    }
}
