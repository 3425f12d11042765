<?php

declare(strict_types=1);

namespace Flow\Filesystem\Path;

/**
 * How partition values are spelled in paths. Readers and writers share it, so every value comes back unchanged.
 *
 * @internal
 */
final class PartitionPath
{
    /** The placeholder that stands for a file's number, not for a column. */
    public const PART = 'part';

    public const PLACEHOLDER = '\{([^{},/]+)\}';

    private const NULL = '__HIVE_DEFAULT_PARTITION__';

    public static function directory(string $column, ?string $text): string
    {
        return self::escape($column) . '=' . self::encode($text);
    }

    /** Spells a value that starts a name, which must come out neither empty nor hidden. */
    public static function leadingPlaceholder(string $column, string $encoded): string
    {
        $encoded = $encoded === '' ? self::escape($column) . '=' : $encoded;

        return match ($encoded[0]) {
            '.' => '%2E' . substr($encoded, 1),
            '_' => '%5F' . substr($encoded, 1),
            default => $encoded,
        };
    }

    public static function decode(string $encoded): ?string
    {
        // A placeholder may have had to escape the sentinel's underscores.
        return str_replace('%5F', '_', $encoded) === self::NULL ? null : rawurldecode($encoded);
    }

    public static function decodePlaceholder(string $column, string $encoded): ?string
    {
        return str_ends_with($encoded, '=') && rawurldecode(substr($encoded, 0, -1)) === $column
            ? ''
            : self::decode($encoded);
    }

    public static function encode(?string $text): string
    {
        return match ($text) {
            null => self::NULL,
            // Text that happens to be the sentinel gets a letter escaped, so it is not read as null.
            self::NULL => str_replace('H', '%48', $text),
            default => self::escape($text),
        };
    }

    public static function isHidden(string $name): bool
    {
        return str_starts_with($name, '.') || str_starts_with($name, '_');
    }

    /**
     * The same for all spellings of a name that placeholders made. What a value escapes only to keep it apart from the
     * text around it stays escaped.
     */
    public static function normalize(string $name): string
    {
        return str_contains($name, '%')
            ? (string) preg_replace_callback(
                '~%(?!25|2D|2E|48|5F|7B|7E)[0-9A-F]{2}~i',
                static fn(array $escape): string => rawurldecode($escape[0]),
                $name,
            )
            : $name;
    }

    /** @return array<array-key, ?string> the column and value of a `column=value` directory; nothing for another name */
    public static function parse(string $directory): array
    {
        $position = strpos($directory, '=');

        if ($position === false || $position === 0) {
            return [];
        }

        return [rawurldecode(substr($directory, 0, $position)) => self::decode(substr($directory, $position + 1))];
    }

    /** Matches what a name with placeholders can become, which is never a hidden name unless it is written as one. */
    public static function regex(string $template): string
    {
        $pieces = (array) preg_split('~' . self::PLACEHOLDER . '~', $template, flags: PREG_SPLIT_DELIM_CAPTURE);
        $regex = $pieces[0] === '' && count($pieces) > 1 ? '(?![._])' : '';

        foreach ($pieces as $index => $piece) {
            $regex .= match (true) {
                ($index % 2) === 0 => preg_quote((string) $piece, '~'),
                $piece === self::PART => '\d{5,9}',
                default => '.*',
            };
        }

        return $regex;
    }

    /** An object store would keep "//" in a key, where no listing finds it. Those of URL schemes stay. */
    public static function withSingleSlashes(string $path): string
    {
        return (string) preg_replace('~(?<=[^:/])/{2,}~', '/', $path);
    }

    /** Spark decodes each escape as one character, so UTF-8 beyond ASCII must stay as it is. */
    private static function escape(string $text): string
    {
        return mb_check_encoding($text, 'UTF-8')
            ? (string) preg_replace_callback(
                '~[\x00-\x7f]+~',
                static fn(array $ascii): string => rawurlencode($ascii[0]),
                $text,
            )
            : rawurlencode($text);
    }
}
