<?php

declare(strict_types=1);

namespace Flow\Types\Value;

use DateTimeInterface;
use UnitEnum;

/**
 * A value as an error message shows it: short, on one line and valid UTF-8.
 *
 * @internal
 */
final class Preview
{
    private const LONGEST = 80;

    public static function of(mixed $value): string
    {
        return match (true) {
            $value === null => 'null',
            is_string($value) => '"' . self::shorten($value) . '"',
            is_float($value) => Floats::literal($value),
            is_scalar($value) => var_export($value, true),
            $value instanceof DateTimeInterface => Temporal::text($value),
            $value instanceof UnitEnum => $value::class . '::' . $value->name,
            is_array($value) => self::shorten(Floats::unrounded(static fn(): string => (string) json_encode(
                $value,
                JSON_PARTIAL_OUTPUT_ON_ERROR,
            ))),
            default => get_debug_type($value),
        };
    }

    private static function shorten(string $text): string
    {
        $head = mb_strcut($text, 0, self::LONGEST, 'UTF-8');
        $escaped = mb_check_encoding($head, 'UTF-8') ? "\0..\37" : "\0..\37\177..\377";

        return addcslashes($head, $escaped) . (strlen($head) < strlen($text) ? '...' : '');
    }
}
