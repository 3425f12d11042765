<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\String;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\MemoryBudgetException;
use Flow\ETL\Foundation\Memory\Headroom;

/**
 * Text as characters: the code points of valid UTF-8, and the bytes of anything else, so that no byte is lost.
 *
 * @internal
 */
final class Characters
{
    /** A batch of shorter texts is small beside any memory_limit. */
    public const LONG_BYTES = 4096;

    /** A result this long is a mistake in an argument, and would end the process instead of raising an error. */
    private const MOST_BYTES = 1 << 30;

    public static function isUtf8(string $text): bool
    {
        return mb_check_encoding($text, 'UTF-8');
    }

    /** The name that mbstring needs to follow the rule above. */
    public static function encoding(string $text): string
    {
        return mb_check_encoding($text, 'UTF-8') ? 'UTF-8' : '8bit';
    }

    public static function length(string $text): int
    {
        return mb_strlen($text, self::encoding($text));
    }

    /** Negative numbers count from the end. */
    public static function slice(string $text, int $start, ?int $length = null): string
    {
        $least = -strlen($text);

        return mb_substr(
            $text,
            max($start, $least),
            $length === null ? null : max($length, $least),
            self::encoding($text),
        );
    }

    /** @return list<string> what a reader sees as one character each, such as a letter with its accents */
    public static function graphemes(string $text): array
    {
        $found = [];

        if (preg_match_all('/\X/u', $text, $found) === false) {
            return str_split($text);
        }

        /** @var list<string> */
        return $found[0];
    }

    public static function lower(string $text): string
    {
        if (!self::isUtf8($text)) {
            return strtolower($text);
        }

        return mb_strtolower(
            str_contains($text, 'Σ') ? str_replace('Σ', 'σ', self::finalSigmas($text)) : $text,
            'UTF-8',
        );
    }

    public static function upper(string $text): string
    {
        return self::isUtf8($text) ? mb_strtoupper($text, 'UTF-8') : strtoupper($text);
    }

    /** Each word starts in upper case and goes on in lower. */
    public static function capitalize(string $text): string
    {
        return self::isUtf8($text)
            ? mb_convert_case(self::finalSigmas($text), MB_CASE_TITLE, 'UTF-8')
            : ucwords(strtolower($text));
    }

    /** Raises the first letter of the first word, or of all, and leaves the others alone. */
    public static function title(string $text, bool $allWords = false): string
    {
        return (string) preg_replace_callback(
            self::isUtf8($text) ? '/\b\w/u' : '/\b\w/',
            static fn(array $letter): string => self::capitalize($letter[0]),
            $text,
            $allWords ? -1 : 1,
        );
    }

    public static function checkSize(int|float $bytes): void
    {
        if ($bytes > self::MOST_BYTES) {
            throw new InvalidArgumentException('The result would be longer than 1 GiB.');
        }
    }

    /** For a text that is about to be made. */
    public static function requireRoom(int $bytes): void
    {
        if ($bytes > self::LONG_BYTES && !Headroom::allows($bytes)) {
            throw new MemoryBudgetException(
                "A text of {$bytes} bytes does not fit in what is left of memory_limit. "
                . 'Raise memory_limit, or make batches shorter with batchSize().',
            );
        }
    }

    /** mbstring gives a sigma its word-final form only since PHP 8.3. */
    private static function finalSigmas(string $text): string
    {
        return (string) preg_replace('/(?<=\pL)Σ(?!\pL)/u', 'ς', $text);
    }
}
