<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Flow\Types\Value\Decimals;
use Flow\Types\Value\Digits;

/** @internal */
final class LongDivision
{
    /**
     * The quotient of two plain decimals, cut after `$decimals` places. If something is left over, one more
     * digit, a 1, follows, so that rounding to fewer places sees that the quotient was inexact.
     */
    public static function quotient(string $dividend, string $divisor, int $decimals): string
    {
        $digits = self::digits($dividend) . str_repeat('0', Decimals::scale($divisor) + $decimals);
        $by = self::digits($divisor) . str_repeat('0', Decimals::scale($dividend));
        $quotient = '';
        $rest = '';

        foreach (str_split($digits) as $next) {
            $rest = ltrim($rest . $next, '0');

            for ($digit = 0; Digits::compare($rest, $by) >= 0; $digit++) {
                $rest = ltrim(Digits::subtract($rest, $by), '0');
            }

            $quotient .= $digit;
        }

        $sign = ($dividend[0] === '-') === ($divisor[0] === '-') ? '' : '-';
        $text = $rest === '' ? "{$sign}0{$quotient}e-{$decimals}" : "{$sign}{$quotient}1e-" . ($decimals + 1);

        return (string) Decimals::parse($text);
    }

    private static function digits(string $number): string
    {
        return ltrim(str_replace('.', '', $number), '-0');
    }
}
