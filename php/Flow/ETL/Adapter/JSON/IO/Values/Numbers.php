<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Values;

use Flow\ETL\Adapter\CSV\IO\Cells\Scalars;
use Flow\Types\Value\Decimals;

/** @internal Reads the text of a JSON number, or gives null where that would change it. */
final class Numbers
{
    /** Every integer up to this is a float too. */
    public const EXACT_INTEGERS = 1 << 53;

    /** Finds the text that may hold a number which json_decode() rounds: 18 digits, or a huge negative exponent. */
    public const DOUBTFUL = '/[1-9](?:\.?\d){17}|\d[eE]-\d{3}/';

    /** Enough to tell any two floats apart, and what many programs print. */
    private const FLOAT_DIGITS = 17;

    /** As far as sprintf() goes. */
    private const MOST_PRINTED_DIGITS = 54;

    /** Takes any spelling of a whole number, such as 5.0 or 1e3. */
    public static function integer(string $text): ?int
    {
        return (
            Scalars::integer($text) ?? Scalars::integer((string) preg_replace(
                '/\.0*$/D',
                '',
                Decimals::parse($text) ?? '',
            ))
        );
    }

    /** @param bool $mayRound whether a fraction may have more digits than a float holds */
    public static function float(string $text, bool $mayRound): ?float
    {
        $value = floatval($text);

        if (is_infinite($value)) {
            return null;
        }

        if (strpbrk($text, '.eE') === false) {
            $digits = ltrim($text, '-');

            // A large float is written as its shortest digits, padded with zeros.
            return sprintf('%.0F', abs($value)) === $digits || sprintf('%.*h', -1, abs($value)) === $digits
                ? $value
                : null;
        }

        $digits = trim(str_replace('.', '', substr($text, 0, strcspn($text, 'eE'))), '-0');
        $isKept = strlen($digits) <= self::FLOAT_DIGITS
            ? $value !== 0.0 || $digits === ''
            : self::printsAs($value, $digits);

        return $mayRound || $isKept ? $value : null;
    }

    /** Some programs print a float with more digits than it needs. Those digits are still the float's own. */
    private static function printsAs(float $value, string $digits): bool
    {
        return (
            strlen($digits) <= self::MOST_PRINTED_DIGITS
            && str_starts_with(str_replace('.', '', sprintf('%.*e', strlen($digits) - 1, abs($value))), "{$digits}e")
        );
    }
}
