<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Values\Column\ColumnKind;

/** @internal The spellings that inference knows. Each function gives the physical value, or null for other text. */
final class Scalars
{
    /** Numbers that are safe to cast without a closer look: no exponent, and few enough digits to be exact. */
    public const PLAIN_INTEGER = '/^-?(?:0|[1-9]\d{0,17})$/D';
    public const PLAIN_NUMBER = '/^-?(?:0|[1-9]\d{0,14})(?:\.\d++)?$/D';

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
            return match ($text) {
                'NAN' => NAN,
                'INF' => INF,
                '-INF' => -INF,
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
