<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Value\Floats;

/** @internal The spellings that inference knows. Each function gives the physical value, or null for other text. */
final class Scalars
{
    /** Numbers that are safe to cast without a closer look: no exponent, and few enough digits to be exact. */
    public const PLAIN_INTEGER = '/^-?(?:0|[1-9]\d{0,17})$/D';
    public const PLAIN_NUMBER = '/^-?(?:0|[1-9]\d{0,14})(?:\.\d++)?$/D';

    /** Those of which a float loses nothing: up to 15 digits, or up to 17 as programs print floats of a usual size. */
    public const SHORT_NUMBER = '/^-?+(?=.{1,16}$|(?=\d{1,11}\.).{17,18}$)(?:0|[1-9]\d{0,14})(?:\.\d++)?$/D';

    private const FRACTION = '/^-?(?:(?:0|[1-9]\d*+)(?:\.\d*+)?|\.\d++)(?:[eE][+-]?\d++)?$/D';

    public static function of(ColumnKind $kind, string $text): int|float|bool|string|null
    {
        return match ($kind) {
            ColumnKind::Integer => self::integer($text),
            ColumnKind::Float => self::float($text),
            ColumnKind::Boolean => self::boolean($text),
            ColumnKind::Date => IsoTime::date($text),
            ColumnKind::DateTime => IsoTime::dateTime($text),
            ColumnKind::Uuid => self::uuid($text),
            ColumnKind::Json => self::json($text),
            default => null,
        };
    }

    public static function integer(string $text): ?int
    {
        if (preg_match('/^-?(?:0|[1-9]\d{0,18})$/D', $text) !== 1) {
            return null;
        }

        // Checked as text, since a cast beyond the range saturates, and warns from PHP 8.5 on.
        $limit = (string) ($text[0] === '-' ? PHP_INT_MIN : PHP_INT_MAX);

        return strlen($text) < strlen($limit) || strcmp($text, $limit) <= 0 ? (int) $text : null;
    }

    /** Takes an integer only if a float holds it exactly. */
    public static function float(string $text): ?float
    {
        if (preg_match(self::FRACTION, $text) !== 1) {
            return match (strtolower($text)) {
                'nan', '-nan' => NAN,
                'inf', 'infinity', '+inf', '+infinity' => INF,
                '-inf', '-infinity' => -INF,
                default => null,
            };
        }

        $value = floatval($text);
        $isInteger = strpbrk($text, '.eE') === false;

        if (is_infinite($value) || $isInteger && sprintf('%.0F', abs($value)) !== ltrim($text, '-')) {
            return null;
        }

        return $value;
    }

    /** Whether a fraction has digits that its nearest float lacks. One with an exponent makes no claim to be exact. */
    public static function isLongFraction(string $text): bool
    {
        if (\strlen($text) <= 16 || \preg_match('/^-?\d*+\.\d*+$/D', $text) !== 1) {
            return false;
        }

        [$whole, $fraction] = explode('.', ltrim(rtrim($text, '0'), '-0'));
        $digits = strlen(ltrim($whole . $fraction, '0'));

        return (
            $digits > (strlen($whole) < 12 ? 17 : 15)
            && Floats::literal(floatval($text)) !== $text
            && (
                strlen($fraction) > 53
                || rtrim(ltrim(sprintf('%.*F', strlen($fraction), floatval($text)), '-0'), '.') !== rtrim(
                    "{$whole}.{$fraction}",
                    '.',
                )
            )
        );
    }

    public static function withoutPlus(string $text): string
    {
        return $text !== '' && $text[0] === '+' && strspn($text, '0123456789.', 1, 1) === 1 ? substr($text, 1) : $text;
    }

    public static function boolean(string $text): ?bool
    {
        return match (strtolower($text)) {
            'true' => true,
            'false' => false,
            default => null,
        };
    }

    public static function uuid(string $text): ?string
    {
        return preg_match('/^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/Di', $text) === 1
            ? (string) hex2bin(str_replace('-', '', $text))
            : null;
    }

    /** Only objects and arrays count. */
    public static function json(string $text): ?string
    {
        return strspn($text, '{[', 0, 1) === 1 && is_array(json_decode($text, true)) ? $text : null;
    }
}
