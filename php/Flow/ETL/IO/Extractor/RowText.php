<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use DateTimeInterface;
use Flow\Types\Value\Floats;
use Flow\Types\Value\Temporal;
use stdClass;

/**
 * Spells a rejected row that has no text of its own. It cannot fail, since such rows hold just what JSON does not.
 *
 * @internal
 */
final class RowText
{
    private const FLAGS =
        JSON_PARTIAL_OUTPUT_ON_ERROR
            | JSON_INVALID_UTF8_SUBSTITUTE
            | JSON_PRESERVE_ZERO_FRACTION
            | JSON_UNESCAPED_SLASHES
            | JSON_UNESCAPED_UNICODE;

    private const DEEPEST = 64;

    public static function json(mixed $value): string
    {
        return Floats::unrounded(static fn(): string => (string) json_encode(self::plain($value, 0), self::FLAGS));
    }

    /** As a cell of a CSV file. */
    public static function field(mixed $value): string
    {
        return match (true) {
            is_float($value) => Floats::literal($value),
            $value === null, is_string($value), is_int($value) => (string) $value,
            default => self::json($value),
        };
    }

    private static function plain(mixed $value, int $depth): mixed
    {
        $inner = static fn(mixed $item): mixed => $depth < self::DEEPEST ? self::plain($item, $depth + 1) : '…';

        return match (true) {
            is_string($value) && !mb_check_encoding($value, 'UTF-8') => addcslashes($value, "\\\200..\377"),
            is_float($value) && !is_finite($value) => Floats::literal($value),
            is_array($value) => array_map($inner, $value),
            $value instanceof stdClass => (object) array_map($inner, get_object_vars($value)),
            $value instanceof DateTimeInterface => Temporal::text($value),
            default => $value,
        };
    }
}
