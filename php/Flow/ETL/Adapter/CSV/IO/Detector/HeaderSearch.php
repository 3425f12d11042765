<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Cells\CellKind;
use Flow\ETL\Adapter\CSV\IO\Records\Record;

/** @internal Tells when a file's first record is not its header. */
final class HeaderSearch
{
    /**
     * A title fills only its first cell. So does the start of a one-column file, so titles count only above
     * a row of names that is set apart by a blank line or has a column of numbers or dates beneath it.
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

        $isSetApart = $starts[$titles] > $records[$titles - 1]->end && $starts[$titles + 1] === $header->end;

        return $isSetApart && self::isName($header->cells[0]) || self::namesTypedColumn($header, $rows) ? $titles : 0;
    }

    /**
     * Where a full row of names follows rows with gaps, as under group headings, either could be the header.
     *
     * @param list<Record> $records
     * @return null|int the index of that row
     */
    public static function rivalHeader(array $records): ?int
    {
        $index = self::countLeading($records, static fn(Record $record): bool => in_array('', $record->cells, true));

        if ($index === 0 || $index === count($records)) {
            return null;
        }

        // A header that leaves only its first name blank is the usual way to write an index column.
        $unnamed = array_keys($records[0]->cells, '', true);
        $rows = array_slice($records, $index + 1);

        return $unnamed !== [0] && self::namesTypedColumn($records[$index], $rows) ? $index : null;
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
        return (CellKind::of($cell) ?? CellKind::Text) === CellKind::Text;
    }

    /** @param list<Record> $rows */
    private static function namesTypedColumn(Record $header, array $rows): bool
    {
        $hasTypedColumn = false;

        foreach ($header->cells as $position => $name) {
            if (!self::isName($name)) {
                return false;
            }

            $kinds = CellKind::examples(array_map(
                static fn(Record $row): string => $row->cells[$position] ?? '',
                $rows,
            ));
            $hasTypedColumn = $hasTypedColumn || $name !== '' && $kinds !== [] && !isset($kinds[CellKind::Text->value]);
        }

        return $hasTypedColumn;
    }
}
