<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\String;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

enum StringStyles: string
{
    case ASCII = 'ascii';
    case CAMEL = 'camel';
    case KEBAB = 'kebab';
    case LOWER = 'lower';
    case SLUG = 'slug';
    case SNAKE = 'snake';
    case TITLE = 'title';
    case UCFIRST = 'ucfirst';
    case UCWORDS = 'ucwords';
    case UPPER = 'upper';

    public static function fromString(string $style): self
    {
        return (
            self::tryFrom(strtolower($style)) ?? throw new InvalidArgumentException(sprintf(
                'There is no string style "%s". Choose one of: %s.',
                $style,
                implode(', ', array_map(static fn(self $case): string => $case->value, self::cases())),
            ))
        );
    }

    public function convert(string $value): string
    {
        return match ($this) {
            self::ASCII => Unicode::ascii($value),
            self::CAMEL => self::camel(self::words($value)),
            self::KEBAB => implode('-', self::words($value)),
            self::LOWER => Characters::lower($value),
            self::SLUG => Unicode::slug($value),
            self::SNAKE => implode('_', self::words($value)),
            self::TITLE, self::UCFIRST => Characters::title($value),
            self::UCWORDS => Characters::title($value, allWords: true),
            self::UPPER => Characters::upper($value),
        };
    }

    /** @param list<string> $words */
    private static function camel(array $words): string
    {
        return ($words[0] ?? '') . implode('', array_map(Characters::title(...), array_slice($words, 1)));
    }

    /** @return list<string> in lower case; a word ends at punctuation or where the case changes, as in "XMLHttpRequest" */
    private static function words(string $text): array
    {
        $boundary = Characters::isUtf8($text)
            ? '/[^\pL\pM\pN]+|(?<=[\p{Ll}\pN])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u'
            : '/[^A-Za-z0-9\x80-\xFF]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/';
        $words = preg_split($boundary, $text, flags: PREG_SPLIT_NO_EMPTY);

        return array_map(Characters::lower(...), $words === false ? [] : $words);
    }
}
