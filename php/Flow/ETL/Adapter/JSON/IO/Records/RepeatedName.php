<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Records;

use Flow\ETL\Foundation\Exception\RuntimeException;

/** @internal An object gives one name two values. json_decode() would keep the last and say nothing. */
final class RepeatedName extends RuntimeException
{
    public function __construct(
        public readonly string $name,
    ) {
        parent::__construct("The name \"{$name}\" has two values.");
    }

    /**
     * The records whose text seems to have more names than were decoded. Only reading that text can tell for sure.
     *
     * @param array<int, string> $texts
     * @param array<int, array<array-key, mixed>> $records what each was decoded to
     * @return array<int, string> some of the texts
     */
    public static function suspects(array $texts, array $records): array
    {
        if (self::keepsAll(implode("\n", $texts), $records)) {
            return [];
        }

        return array_filter(
            $texts,
            static fn(int $row): bool => !self::keepsAll($texts[$row], [$records[$row]]),
            ARRAY_FILTER_USE_KEY,
        );
    }

    /** At least as many as the text has names, but not those of times and addresses. */
    private static function colonsAfterNames(string $text): int
    {
        return substr_count($text, '":') + count((array) preg_split('/:(?<=\s:)/', $text)) - 1;
    }

    /** @param array<int, array<array-key, mixed>> $records */
    private static function keepsAll(string $text, array $records): bool
    {
        $names = array_sum(array_map(count(...), $records));
        $colons = substr_count($text, ':');

        if ($colons === $names || self::colonsAfterNames($text) === $names) {
            return true;
        }

        // Nested names, and colons in strings, count on both sides. An escaped colon would count on one only.
        $encoded = (string) json_encode($records, JSON_PARTIAL_OUTPUT_ON_ERROR | JSON_UNESCAPED_UNICODE);

        return $colons === substr_count($encoded, ':') && preg_match('/\\\\u003a/i', $text) === 0;
    }
}
