<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

/**
 * Finds the header under titles and other lines. Skipping a line that is data would lose it, so it takes two signs:
 * the first line is no header, and a later one is. With one sign only, the later line is a rival.
 *
 * @internal
 */
final readonly class HeaderSearch
{
    /** Over a table of text, more lines than this are rather a column of their own. */
    private const MOST_TITLES = 4;

    /** @param bool $isSure false if the first line could be the header as well */
    private function __construct(
        public int $index,
        public bool $isSure,
    ) {}

    /** @param list<Line> $lines */
    public static function in(array $lines): self
    {
        $rival = null;

        foreach (array_slice($lines, 1, preserve_keys: true) as $index => $line) {
            $isWider =
                count($line->filled) > count($lines[0]->filled)
                && ($line->extent() > $lines[0]->extent() || self::isTitleOver($lines[0], $line));

            if (!$isWider && !$line->isSetApart || $line->filled === $lines[0]->filled) {
                continue;
            }

            $rows = array_slice($lines, $index + 1, Preview::RECORDS);
            $isSure = self::headsTable($line, $rows)
                ? self::judge(array_slice($lines, 0, $index), $line, $rows, $isWider)
                : null;

            if ($isSure === true) {
                return new self($index, true);
            }

            $rival ??= $isSure === null ? null : new self($index, false);
        }

        return $rival ?? new self(0, true);
    }

    /** Whether it fills one cell, or has headings over groups of names that are distinct without them. */
    private static function isTitleOver(Line $title, Line $names): bool
    {
        $count = count($title->filled);

        return (
            (2 * $count) <= count($count === 1 ? $names->filled : array_unique($names->filled))
            && isset($title->filled[0])
            || $count === 1
            && count($names->filled) > 2
        );
    }

    /** @param list<Line> $rows */
    private static function headsTable(Line $names, array $rows): bool
    {
        $misfits = array_filter($rows, static fn(Line $row): bool => !$row->fitsUnder($names));
        $widerTables = array_filter(
            $misfits,
            static fn(Line $row): bool => $row->isSetApart && $row->extent() > $names->extent(),
        );

        return (
            $names->record->malformedCell === null
            && !isset($misfits[0])
            && (2 * count($misfits)) <= count($rows)
            && $widerTables === []
            && (!$names->holdsValues() || count($names->namesOver($rows)) > 1)
        );
    }

    /**
     * @param list<Line> $above
     * @param list<Line> $rows
     * @return null|bool whether it is surely the header or only may be; null if nothing speaks for it
     */
    private static function judge(array $above, Line $names, array $rows, bool $isWider): ?bool
    {
        $first = $above[0];
        $standingOut = count($names->namesOver($rows));
        $isTitle = self::isTitleOver($first, $names);

        if (self::isTable($above)) {
            return $names->isSetApart && $standingOut > 1 ? false : null;
        }

        if ($standingOut > 0) {
            return $isTitle || $isWider && $names->isSetApart || $first->holdsValues() || !$first->fitsUnder($names);
        }

        // Over one column of text, the blank line under a title could be a null.
        if (count($above) === 1 && count($first->record->cells) === 1 && !$isWider) {
            return $rows !== []
            && $first->record->quoted === []
            && str_contains($first->text(), ' ')
            && !$rows[0]->isSetApart
                ? false
                : null;
        }

        if (
            !$isWider
            || count($first->filled) > 1 && !$first->holdsValues()
            || count($above) > max(self::MOST_TITLES, count($rows))
        ) {
            return null;
        }

        $isMarked =
            $names->isSetApart && !($rows[0]->isSetApart ?? count($above) > 1 && $isTitle)
            || $rows !== [] && str_starts_with($first->record->cells[0], '#')
            // A spreadsheet pads a title with separators, and no header leaves that many names blank.
            || $rows !== [] && $isTitle && count($first->record->cells) > 2;

        if ($isMarked) {
            return true;
        }

        return count($rows) > 1
        && !$names->recursIn($rows)
        && array_filter($rows, static fn(Line $row): bool => !$row->fitsUnder($names)) === []
            ? false
            : null;
    }

    /**
     * Pairs of a label and a value are no table, unless the values are all of one kind.
     *
     * @param list<Line> $lines
     */
    private static function isTable(array $lines): bool
    {
        [$names, $rows] = [$lines[0], array_slice($lines, 1)];

        return (
            count($rows) > 1
            && !$names->holdsValues()
            && array_filter(
                $rows,
                static fn(Line $row): bool => !$row->fitsUnder($names) || $row->extent() > $names->extent(),
            ) === []
            && (
                count($names->filled) > 2
                || array_filter($rows, static fn(Line $row): bool => !$row->holdsValues()) === []
                && $names->namesOver($rows) !== []
            )
        );
    }
}
