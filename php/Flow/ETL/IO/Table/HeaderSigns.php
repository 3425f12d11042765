<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

/**
 * What speaks for a later line being the header, and not the first.
 *
 * @internal
 */
final class HeaderSigns
{
    /** Over a table of text, more lines than this are rather a column of their own. */
    private const MOST_TITLES = 4;

    /** @param list<Line> $rows */
    public static function couldHead(Line $names, array $rows): bool
    {
        $misfits = $names->misfits($rows);
        $isWiderTable = static fn(Line $row): bool => $row->isSetApart && $row->extent() > $names->extent();

        return (
            $names->record->malformedCell === null
            && !isset($misfits[0])
            && (2 * count($misfits)) <= count($rows)
            && array_filter($misfits, $isWiderTable) === []
            && (!$names->holdsValues() || count($names->namesOver($rows)) > 1)
        );
    }

    /**
     * @param list<Line> $above
     * @param list<Line> $rows
     */
    public static function count(array $above, Line $names, array $rows): int
    {
        $first = $above[0];
        $standingOut = count($names->namesOver($rows));

        if (self::isTable($first, array_slice($above, 1))) {
            return (int) ($names->isSetApart && $standingOut > 1);
        }

        $isWider = $names->extent() > $first->extent();
        $isTitle = isset($first->filled[0]) && (2 * count($first->filled)) <= count(array_unique($names->filled));

        if ($standingOut > 0) {
            return $isTitle || $first->holdsValues() || !$first->fitsUnder($names) || $isWider && $names->isSetApart
                ? 2
                : 1;
        }

        // Over text, only the shape of the lines tells.
        $isApart =
            $names->isSetApart && ($rows === [] ? count($above) === 1 || $first->holdsValues() : !$rows[0]->isSetApart);
        $isPreamble = $isWider && ($isTitle && $first->extent() === 1 || $first->holdsValues());

        return match (true) {
            count($above) > max(self::MOST_TITLES, count($rows)) => 0,
            $isPreamble && ($isApart || $isTitle && $rows !== [] && count($first->record->cells) > 2) => 2,
            $isPreamble => (int) (count($rows) > 1 && $names->misfits($rows) === [] && !$names->recursIn($rows)),
            // In one column, the blank line under a few bare words could be a null.
            default => (int) (
                $isApart
                && count($above) === 1
                && count($first->record->cells) === 1
                && $first->record->quoted === []
                && str_contains($first->text(), ' ')
            ),
        };
    }

    /**
     * Pairs of a label and a value are no table, unless the values are all of one kind. Two dates are a period, and a
     * colon or a long number belongs to no column's name.
     *
     * @param list<Line> $rows
     */
    private static function isTable(Line $names, array $rows): bool
    {
        $isTyped =
            array_filter($rows, static fn(Line $row): bool => !$row->holdsValues()) === []
            && (count($rows) > 2 || Line::lookOfColumn($rows, 1) !== Look::Date)
            && preg_match('/:|\d{5}/', $names->text()) !== 1;

        return (
            count($rows) > 1
            && !$names->holdsValues()
            && $names->misfits($rows) === []
            && (
                count($names->filled) > 2
                || $isTyped
                && $names->extent() >= $rows[0]->extent()
                && $names->namesOver($rows) !== []
            )
        );
    }
}
