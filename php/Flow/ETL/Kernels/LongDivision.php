<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Flow\Types\Value\Decimals;
use Flow\Types\Value\Digits;
use Flow\Types\Value\RoundingRule;

/** @internal */
final class LongDivision
{
    /** This many digits always fit a 64-bit integer. */
    private const NATIVE = 18;

    /** The quotient of two plain decimals, rounded once. Without a rule, half away from zero. */
    public static function rounded(string $dividend, string $divisor, int $scale, ?RoundingRule $rule = null): string
    {
        return Decimals::round(self::quotient($dividend, $divisor, max(0, $scale) + 1), $scale, $rule);
    }

    /**
     * The quotient of two plain decimals, cut after `$decimals` places. If something is left over, one more
     * digit, a 1, follows, so that rounding to fewer places sees that the quotient was inexact.
     */
    public static function quotient(string $dividend, string $divisor, int $decimals): string
    {
        $digits = self::digits($dividend) . str_repeat('0', Decimals::scale($divisor) + $decimals);
        $by = self::digits($divisor) . str_repeat('0', Decimals::scale($dividend));
        [$quotient, $rest] = self::whole($digits, $by);
        $sign = ($dividend[0] === '-') === ($divisor[0] === '-') ? '' : '-';
        $text = $rest === '' ? "{$sign}0{$quotient}e-{$decimals}" : "{$sign}{$quotient}1e-" . ($decimals + 1);

        return (string) Decimals::parse($text);
    }

    /** @return array{string, string} the quotient, and the rest without leading zeros */
    private static function whole(string $digits, string $by): array
    {
        if (strlen($digits) <= self::NATIVE && strlen($by) <= self::NATIVE) {
            return [(string) intdiv((int) $digits, (int) $by), ltrim((string) ((int) $digits % (int) $by), '0')];
        }

        $quotient = '';
        $rest = '';

        foreach (str_split($digits) as $next) {
            $rest = ltrim($rest . $next, '0');

            for ($digit = 0; Digits::compare($rest, $by) >= 0; $digit++) {
                $rest = ltrim(Digits::subtract($rest, $by), '0');
            }

            $quotient .= $digit;
        }

        return [$quotient, $rest];
    }

    private static function digits(string $number): string
    {
        return ltrim(str_replace('.', '', $number), '-0');
    }
}
