<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Records\Record;

/**
 * Under group headings or above a row of units, either of two rows could be the header. The more the first row looks
 * like headings, with cells that a spreadsheet merged and left blank or repeated, the less the later one has to show.
 *
 * @internal
 */
final class RivalHeader
{
    /** Rows of headings above the names. */
    private const MOST_HEADINGS = 2;

    /** What codes, addresses and the like have, and names do not. */
    private const VALUE_SIGN = '~[\d@]|://~';

    /** A weaker sign, since people type values carelessly. */
    private const CAPITAL = '/^[A-Z]/';

    /**
     * @param list<Record> $records
     * @param list<string> $nullValues
     * @return null|Record the later one
     */
    public static function find(array $records, array $nullValues): ?Record
    {
        $filled = array_map(static fn(Record $record): array => Names::of($record, [])->cells, $records);
        // A separator at the end of every line makes a column that says nothing.
        $used = array_intersect_key($records[0]->cells, array_replace([], ...$filled));
        $gaps = array_map(static fn(array $cells): array => array_keys(array_diff_key($used, $cells)), $filled);
        $firstFull = (int) array_search([], $gaps, true);

        foreach (count($used) < 2 ? [] : array_unique([1, max($firstFull, 1)]) as $index) {
            $rows = array_slice($records, $index + 1);

            // Only a cell that is merged with the one above it may be blank.
            if ($rows === [] || array_intersect($gaps[0], $gaps[$index]) !== []) {
                continue;
            }

            $first = Names::of($records[0], $rows);
            $later = Names::of($records[$index], $rows);
            $isRival = $later->areText()
            && match (true) {
                $gaps[$index] !== [] => self::isPartRow($first, $later, $gaps[0] !== [], $nullValues),
                // A header that leaves only its first name blank is the usual way to write an index column.
                $gaps[0] !== [] && $gaps[0] !== [0] => self::isUnderGaps($first, $later, $index, $nullValues),
                default => $later->areUnlikeValues($nullValues)
                    && self::isUnderFullRow($first, $later, $gaps[0] !== [], count($rows)),
            };

            if ($isRival) {
                return $records[$index];
            }
        }

        return null;
    }

    /**
     * The row that has expected names which the first lacks. Their columns would be read as all null.
     *
     * @param list<Record> $records
     * @param list<string> $expected
     */
    public static function withNames(array $records, array $expected): ?Record
    {
        $missing = array_diff($expected, Names::of($records[0], [])->cells);

        foreach ($missing === [] ? [] : array_slice($records, 1, self::MOST_HEADINGS) as $record) {
            if (array_intersect($missing, Names::of($record, [])->cells) !== []) {
                return $record;
            }
        }

        return null;
    }

    /** @param list<string> $nullValues */
    private static function isPartRow(Names $first, Names $later, bool $hasGaps, array $nullValues): bool
    {
        return (
            ($hasGaps || self::countSpans($first) > 0)
            && count($later->cells) >= 2
            && $later->areUnlikeValues($nullValues)
            && ($later->haveTypedColumn() || self::standsOut($later))
        );
    }

    /** @param list<string> $nullValues */
    private static function isUnderGaps(Names $first, Names $later, int $index, array $nullValues): bool
    {
        if ($later->haveTypedColumn() || $later->areMostlyUsual()) {
            return true;
        }

        $isHeader =
            count($first->cells) >= 2
            && $first->countUsual() === count($first->cells)
            && count($later->cells) === (count($first->cells) + 1);

        return $later->areUnlikeValues($nullValues) && (self::standsOut($later) || $index === 1 && !$isHeader);
    }

    private static function isUnderFullRow(Names $first, Names $later, bool $hasIndex, int $rows): bool
    {
        $spans = self::countSpans($first);

        if ($spans > 0) {
            return $spans > 1 || $later->haveTypedColumn() || self::standsOut($later);
        }

        $signs = $later->countLacking(self::VALUE_SIGN);
        $capitals = $later->countLacking(self::CAPITAL);

        return (
            $later->areDistinct()
            && (
                $later->areMostlyUsual()
                && $later->countUsual() > $first->countUsual()
                || $hasIndex
                && $later->countUsual() > $first->countUsual()
                || $rows >= Names::TELLING_ROWS
                && ($later->haveTypedColumn() || $signs > 0 && ($signs + $capitals) >= 2 && !$first->areMostlyUsual())
            )
        );
    }

    private static function standsOut(Names $names): bool
    {
        return (
            $names->countUsual() > 0
            || $names->countLacking(self::VALUE_SIGN) > 0
            || $names->countLacking(self::CAPITAL) >= 2
        );
    }

    /** The headings that are repeated in neighbouring cells. pandas writes `Unnamed: 2` for one that was blank. */
    private static function countSpans(Names $headings): int
    {
        $spans = [];

        foreach ($headings->cells as $position => $cell) {
            $before = $headings->cells[$position - 1] ?? null;

            if ($cell === $before || $before !== null && $cell === "Unnamed: {$position}") {
                $spans[$cell] = true;
            }
        }

        return count($spans);
    }
}
