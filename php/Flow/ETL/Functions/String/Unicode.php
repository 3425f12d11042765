<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\String;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\Arrays\Containers;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Preview;
use Normalizer;
use Transliterator;

/**
 * What needs the Unicode tables of the intl extension. ASCII text never does.
 *
 * @internal
 */
final class Unicode
{
    /** The value of `Normalizer::NFC`, which does not exist without intl. */
    public const NFC = 16;

    private const LATIN = 'NFKC; Latin-ASCII';

    /** @var array<string, ?Transliterator> */
    private static array $transliterators = [];

    public static function normalize(string $text, int $form): string
    {
        if (!self::needsTables($text)) {
            return $text;
        }

        $normal = Normalizer::normalize($text, $form);

        return is_string($normal)
            ? $normal
            : throw new EvaluationException(Preview::of($text) . ' cannot be normalized.');
    }

    /** A character with no Latin spelling becomes a question mark. */
    public static function ascii(string $text, string $locale = ''): string
    {
        if (!self::needsTables($text)) {
            return $text;
        }

        $rules = (str_starts_with($locale, 'de') ? 'de-ASCII; ' : '') . 'NFKC; Any-Latin; Latin-ASCII';
        $latin = (self::$transliterators[$rules] ??= Transliterator::create($rules))?->transliterate($text);

        return is_string($latin)
            ? (string) preg_replace('/[^\x00-\x7F]/u', '?', $latin)
            : throw new EvaluationException(Preview::of($text) . ' cannot be transliterated.');
    }

    /** @return list<array{string, string}> Latin letters and punctuation in order, each with what `ascii()` makes of it */
    public static function latinSpellings(): array
    {
        $characters = array_map(static fn(int $code): string => (string) mb_chr($code, 'UTF-8'), [
            ...range(0xa0, 0x24f),
            ...range(0x1e00, 0x1eff),
            ...range(0x2010, 0x2026),
        ]);
        // The rules for other scripts take long to load, and change none of these.
        $latin = extension_loaded('intl')
            ? (self::$transliterators[self::LATIN] ??= Transliterator::create(self::LATIN))
            : null;
        $spellings = $latin?->transliterate(implode("\n", $characters));

        /** @var list<array{string, string}> */
        return (
            is_string($spellings)
                ? array_values(array_filter(
                    array_map(null, $characters, explode("\n", $spellings)),
                    static fn(array $pair): bool => mb_check_encoding((string) $pair[1], 'ASCII'),
                ))
                : []
        );
    }

    /** @param ?array<array-key, mixed> $symbols for each locale, the words that stand for symbols */
    public static function slug(
        string $text,
        string $separator = '-',
        string $locale = '',
        ?array $symbols = null,
    ): string {
        $symbols ??= ['en' => ['@' => 'at', '&' => 'and']];
        $words = Containers::items($symbols[$locale] ?? $symbols[explode('_', $locale)[0]] ?? []);
        /** @var array<string, string> $spaced */
        $spaced = array_map(static fn(mixed $word): string => ' ' . (new StringType())->cast($word) . ' ', $words);
        $parts = preg_split('/[^A-Za-z0-9]+/', self::ascii(strtr($text, $spaced), $locale), flags: PREG_SPLIT_NO_EMPTY);

        return implode($separator, $parts === false ? [] : $parts);
    }

    private static function needsTables(string $text): bool
    {
        return match (true) {
            mb_check_encoding($text, 'ASCII') => false,
            !Characters::isUtf8($text) => throw new EvaluationException(
                Preview::of($text)
                    . ' is not valid UTF-8. Read the source with withEncoding(), or filter such rows out with isUtf8().',
            ),
            extension_loaded('intl') => true,
            default => throw new InvalidLogicException(
                'Converting ' . Preview::of($text) . " needs PHP's intl extension. Install it, or keep to ASCII text.",
            ),
        };
    }
}
