<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Cells\Evidence;
use Flow\ETL\Adapter\CSV\IO\Records\Record;

/** @internal Tells when a file's first record is not its header. */
final class HeaderSearch
{
    /** With fewer numbers or dates beneath it, a word may as well be an odd value. */
    private const TELLING_ROWS = 3;

    private const MISSING_VALUE =
        '~^(?:[-?._*x]*|#.*|\\\\N|[<(]?(?:n[./]? ?[ad]\.?|null|nil|none|nan|[+-]?inf(?:inity)?|yes|no|tb[acd]'
            . '|unknown|undefined|missing|empty|blank|absent|pending|error|not .+)[>)]?)$~Di';

    /**
     * A title fills only its first cell. So does the start of a one-column file, so titles count only above
     * a row of names that is set apart by a blank line or comment signs, or has a column of numbers or dates beneath it.
     *
     * @param list<Record> $records
     * @param list<int> $starts where each record starts
     */
    public static function countTitles(array $records, array $starts): int
    {
        $titles = self::countLeading($records, static fn(Record $record): bool => $record->fits(1));
        $rows = array_slice($records, $titles + 1);

        if ($titles === 0 || $rows === []) {
            return 0;
        }

        $header = $records[$titles];

        foreach ($rows as $row) {
            if (!$row->fits(count($header->cells))) {
                return 0;
            }
        }

        $isSetApart =
            $starts[$titles] > $records[$titles - 1]->end && $starts[$titles + 1] === $header->end
            || self::countLeading($records, static fn(Record $record): bool => str_starts_with($record->cells[0], '# '))
                === $titles;

        return $isSetApart && self::isName($header->cells[0]) || self::namesTypedColumn($header, $rows) ? $titles : 0;
    }

    /**
     * Under group headings or above a row of units, either of two rows could be the header.
     *
     * @param list<Record> $records
     * @param list<string> $nullValues
     * @return null|int the index of the later one
     */
    public static function rivalHeader(array $records, array $nullValues): ?int
    {
        // A separator at the end of every line makes a column that says nothing.
        $used = array_filter(
            array_keys($records[0]->cells),
            static fn(int $position): bool => implode('', self::column($records, $position)) !== '',
        );
        $cellsOf = static fn(Record $record): array => array_intersect_key($record->cells, array_flip($used));
        $gapped = self::countLeading($records, static fn(Record $record): bool => in_array(
            '',
            $cellsOf($record),
            true,
        ));
        $index = max($gapped, 1);
        $rows = array_slice($records, $index + 1);

        if ($rows === [] || count($used) < 2) {
            return null;
        }

        $names = array_map(trim(...), $cellsOf($records[$index]));
        $hasTypedColumn = self::namesTypedColumn($records[$index], $rows);
        // A header that leaves only its first name blank is the usual way to write an index column.
        $hasGaps = $gapped > 0 && array_keys($cellsOf($records[0]), '', true) !== [0];

        $isRival = $hasGaps
            ? $hasTypedColumn || $index === 1 && self::readAsNames($names, $rows, $nullValues)
            : $hasTypedColumn && count($rows) >= self::TELLING_ROWS && self::readAsNames($names, $rows, $nullValues);

        return $isRival ? $index : null;
    }

    /**
     * Names are distinct words that do not come again in their columns. Codes and notes for a missing value are data.
     *
     * @param array<int, string> $names
     * @param list<Record> $rows
     * @param list<string> $nullValues
     */
    private static function readAsNames(array $names, array $rows, array $nullValues): bool
    {
        foreach ($names as $position => $name) {
            $column = self::column($rows, $position);

            if (
                !self::isName($name)
                || preg_match(self::MISSING_VALUE, $name) === 1
                || in_array($name, [...$nullValues, ...$column], true)
                || strpbrk($name, '0123456789') !== false && preg_grep('/\d/', $column) !== []
            ) {
                return false;
            }
        }

        return count(array_unique($names)) === count($names);
    }

    /**
     * @param list<Record> $records
     * @return list<string>
     */
    private static function column(array $records, int $position): array
    {
        return array_map(static fn(Record $record): string => $record->cells[$position] ?? '', $records);
    }

    /**
     * @param list<Record> $records
     * @param callable(Record): bool $test
     */
    private static function countLeading(array $records, callable $test): int
    {
        $index = array_search(false, array_map($test, $records), true);

        return $index === false ? count($records) : $index;
    }

    private static function isName(string $cell): bool
    {
        return !(new Evidence())->add([$cell])->isTyped();
    }

    /** @param list<Record> $rows */
    private static function namesTypedColumn(Record $header, array $rows): bool
    {
        $hasTypedColumn = false;

        foreach ($header->cells as $position => $name) {
            if (!self::isName($name)) {
                return false;
            }

            $hasTypedColumn =
                $hasTypedColumn || $name !== '' && (new Evidence())->add(self::column($rows, $position))->isTyped();
        }

        return $hasTypedColumn;
    }
}
