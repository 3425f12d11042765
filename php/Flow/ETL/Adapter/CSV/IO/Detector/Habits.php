<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Records\QuotedEmpty;

/** @internal How the program or the person that wrote a file pads and quotes cells, as its first records show. */
final class Habits
{
    /** Whether a space follows each separator of the first line, or just one follows each of all the others. */
    public static function isPadded(Preview $preview): bool
    {
        $cells = array_map(static fn(Line $line): array => array_diff(
            array_diff_key($line->record->cells, [true], $line->record->quoted),
            [''],
        ), $preview->lines);
        $allMatch = static fn(string $start, array $cells): bool => (
            $cells !== []
            && preg_grep($start, $cells, PREG_GREP_INVERT) === []
        );

        return (
            $allMatch('/^ /', $cells[0] ?? [])
            || count(array_filter(array_slice($cells, 1))) > 1
            && $allMatch('/^ (?! )/', array_merge(...array_slice($cells, 1)))
        );
    }

    public static function quotedEmpty(Preview $preview, Head $head, bool $blankIsNull): QuotedEmpty
    {
        $table = substr($head->text, $preview->start, Head::BYTES);

        return match (true) {
            $blankIsNull && preg_match('/(?:\n\r?\n|\r\r)\s*+\S/', $table) === 1 => QuotedEmpty::Text,
            self::quotesEverything($preview) => QuotedEmpty::Null,
            default => QuotedEmpty::TextUnlessAlone,
        };
    }

    /** Quotes that every cell needs anyway show no habit. */
    private static function quotesEverything(Preview $preview): bool
    {
        $cells = [];

        foreach ($preview->lines as $line) {
            if (count($line->record->quoted) < count($line->record->cells)) {
                return false;
            }

            $cells = [...$cells, ...$line->filled];
        }

        $special = preg_quote($preview->dialect->separator . $preview->dialect->enclosure, '/');

        return preg_grep("/[\\s,;|\\\\{$special}]/", $cells, PREG_GREP_INVERT) !== [];
    }
}
