<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

/**
 * The first bytes by which a text names its encoding.
 *
 * @internal
 */
final class ByteOrderMark
{
    /** The longer first, as UTF-32LE's starts with that of UTF-16LE. */
    private const MARKS = [
        'UTF-32LE' => "\xFF\xFE\0\0",
        'UTF-32BE' => "\0\0\xFE\xFF",
        'UTF-16LE' => "\xFF\xFE",
        'UTF-16BE' => "\xFE\xFF",
        'UTF-8' => "\xEF\xBB\xBF",
    ];

    /** Whether a text starts with the byte order mark of UTF-16 or UTF-32. */
    public static function isWide(string $start): bool
    {
        return (self::encoding($start) ?? 'UTF-8') !== 'UTF-8';
    }

    public static function encoding(string $start): ?string
    {
        foreach (self::MARKS as $name => $mark) {
            if (str_starts_with($start, $mark)) {
                return $name;
            }
        }

        return null;
    }
}
