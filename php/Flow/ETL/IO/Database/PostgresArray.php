<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Types;

/**
 * PostgreSQL's text for an array, such as `{1,NULL,"a b"}`. A few types, such as box, have another delimiter.
 *
 * @internal
 */
final class PostgresArray
{
    /**
     * @param list<mixed> $lists the physicals of a list column
     *
     * @return list<?string>
     */
    public static function column(ListType $type, array $lists, string $delimiter): array
    {
        return array_map(static fn(mixed $list): ?string => is_array($list)
            ? self::literal($type->element(), array_values($list), $delimiter)
            : null, $lists);
    }

    /** @return ?list<mixed> texts, nulls and lists of those; null if it is no array */
    public static function parse(string $text, string $delimiter): ?array
    {
        // An array that does not start at index 1 has its bounds in front.
        $body = (string) preg_replace('/^(?:\[-?\d+:-?\d+])+=/', '', $text);
        $tokens = [];

        if (!str_starts_with($body, '{') || !str_ends_with($body, '}')) {
            return null;
        }

        $pattern = '/[{}]|"(?:[^"\\\\]++|\\\\.)*+"|[^{}"' . preg_quote($delimiter, '/') . ']++/s';

        if (preg_match_all($pattern, $body, $tokens) === false) {
            return null;
        }

        $position = 1;

        return self::items($tokens[0], $position);
    }

    /** @param list<mixed> $items */
    private static function literal(Type $element, array $items, string $delimiter): string
    {
        $bare = Types::bare($element);
        $texts = $bare instanceof ListType ? self::column($bare, $items, $delimiter) : SqlText::column($bare, $items);
        $isQuoted = ColumnKind::of($bare) !== ColumnKind::List;

        return (
            '{'
            . implode($delimiter, array_map(static fn(?string $text): string => $isQuoted && $text !== null
                ? '"' . addcslashes($text, '"\\') . '"'
                : $text ?? 'NULL', $texts))
            . '}'
        );
    }

    /**
     * @param array<array-key, string> $tokens
     *
     * @return list<mixed>
     */
    private static function items(array $tokens, int &$position): array
    {
        $items = [];

        while (($piece = $tokens[$position++] ?? '}') !== '}') {
            $items[] = match (true) {
                $piece === '{' => self::items($tokens, $position),
                $piece === 'NULL' => null,
                str_starts_with($piece, '"') => strtr(substr($piece, 1, -1), ['\\\\' => '\\', '\\"' => '"']),
                default => $piece,
            };
        }

        return $items;
    }
}
