<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Records\QuotedEmpty;
use Flow\ETL\IO\Table\Line;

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
        $rows = array_slice($cells, 1);

        return (
            self::allStart('/^ /', $cells[0] ?? [])
            || count(array_filter($rows)) > 1
            && self::allStart('/^ (?! )/', array_merge(...$rows))
        );
    }

    public static function quotedEmpty(Preview $preview, Head $head, bool $blankIsNull): QuotedEmpty
    {
        return match (true) {
            $blankIsNull && self::hasBlankRow($preview, $head) => QuotedEmpty::Text,
            self::quotesEverything($preview) => QuotedEmpty::Null,
            default => QuotedEmpty::TextUnlessAlone,
        };
    }

    /**
     * @param non-empty-string $pattern
     * @param array<int, string> $cells
     */
    private static function allStart(string $pattern, array $cells): bool
    {
        return $cells !== [] && preg_grep($pattern, $cells, PREG_GREP_INVERT) === [];
    }

    private static function hasBlankRow(Preview $preview, Head $head): bool
    {
        foreach (array_slice($preview->lines, 1) as $index => $line) {
            $above = $preview->lines[$index]->record->end;

            if (preg_match('/(?:^|\n|\r(?!\n))[\r\n]/', substr($head->text, $above, $line->start - $above)) === 1) {
                return true;
            }
        }

        return false;
    }

    /** Quotes that every cell needs anyway show no habit, and a name that looks like a value needs them. */
    private static function quotesEverything(Preview $preview): bool
    {
        $cells = [];

        foreach ($preview->lines as $index => $line) {
            if (count($line->record->quoted) < count($line->record->cells)) {
                return false;
            }

            $cells = [...$cells, ...($index === 0 ? array_diff_key($line->filled, $line->values()) : $line->filled)];
        }

        $special = preg_quote($preview->dialect->separator . $preview->dialect->enclosure, '/');

        return preg_grep("/[\\s,;|\\\\{$special}]/", $cells, PREG_GREP_INVERT) !== [];
    }
}
