<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Partition;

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

    /** The id of a run, as append() puts it before the extension. */
    public const RUN_SUFFIX = '-[0-9a-f]{16}';

    private const NULL = '__HIVE_DEFAULT_PARTITION__';

    public static function directory(string $column, ?string $text): string
    {
        return rawurlencode($column) . '=' . self::encode($text);
    }

    /** Spells a value that starts a name, which must come out neither empty nor hidden. */
    public static function leadingPlaceholder(string $column, string $encoded): string
    {
        $encoded = $encoded === '' ? rawurlencode($column) . '=' : $encoded;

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
        return $encoded === self::leadingPlaceholder($column, '') ? '' : self::decode($encoded);
    }

    public static function encode(?string $text): string
    {
        return match ($text) {
            null => self::NULL,
            // Text that happens to be the sentinel gets a letter escaped, so it is not read as null.
            self::NULL => str_replace('H', '%48', $text),
            default => rawurlencode($text),
        };
    }

    public static function isHidden(string $name): bool
    {
        return str_starts_with($name, '.') || str_starts_with($name, '_');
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
}
