<?php

declare(strict_types=1);

namespace Flow\Filesystem\Path;

/**
 * The wildcards and placeholders in one segment of a path.
 *
 * @internal
 */
final class Wildcards
{
    public const ANY = '~\*+|\?|\[[!^]?+\]?+[^\]]*\]|\{[^{}]+\}~';

    /** @return array{?string, list<string>} a regex unless the text is literal, and the placeholder of each group */
    public static function compile(string $text): array
    {
        $wildcards = [];

        if (preg_match_all(self::ANY, $text, $wildcards) === 0) {
            return [null, []];
        }

        $literals = (array) preg_split(self::ANY, $text);
        $regex = preg_quote((string) $literals[0], '~');
        $placeholders = [];

        foreach ($wildcards[0] as $index => $wildcard) {
            $inner = substr($wildcard, 1, -1);

            if ($wildcard[0] === '{' && $inner !== PartitionPath::PART && !str_contains($inner, ',')) {
                $placeholders[] = $inner;
            }

            $regex .= self::translate($wildcard) . preg_quote((string) $literals[(int) $index + 1], '~');
        }

        return ["~^{$regex}$~sD", $placeholders];
    }

    /** @return list<string> the segments of a pattern, in which "**" always stands alone and never last */
    public static function split(string $pattern): array
    {
        // "**.csv" is short for "**/*.csv", and a final "**" for "**/*".
        return explode(
            '/',
            (string) preg_replace(['~(?<![^/])\*{2,}+(?!/)~', '~(?<![^/])(?:\*{2,}/)+~'], ['**/*', '**/'], $pattern),
        );
    }

    private static function characterClass(string $members): string
    {
        $isNegated = $members[0] === '!' || $members[0] === '^';

        // A range that runs backwards matches nothing in a shell, but is an error in a regex.
        $class = (string) preg_replace_callback(
            '~(.)(?:-(.))?~s',
            static fn(array $range): string => ord($range[1]) > ord($range[2] ?? $range[1])
                ? ''
                : sprintf('\x%02x-\x%02x', ord($range[1]), ord($range[2] ?? $range[1])),
            $isNegated ? substr($members, 1) : $members,
        );

        // No name holds a slash, and it keeps the class from being empty.
        return $isNegated ? "[^/{$class}][\\x80-\\xbf]*+" : "[/{$class}]";
    }

    private static function translate(string $wildcard): string
    {
        $inner = substr($wildcard, 1, -1);

        return match (true) {
            $wildcard[0] === '*' => '.*',
            // One character, however many bytes UTF-8 gives it.
            $wildcard === '?' => '.[\x80-\xbf]*+',
            $wildcard[0] === '[' => self::characterClass($inner),
            $inner === PartitionPath::PART => '\d{5,9}',
            str_contains($inner, ',') => '(?:'
                . implode('|', array_map(static fn(string $choice): string => strtr(preg_quote($choice, '~'), [
                    '\*' => '.*',
                    '\?' => '.',
                ]), explode(',', $inner)))
                . ')',
            default => '(.*)',
        };
    }
}
