<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Records\Record;

/** @internal Finds the title lines above a file's header. */
final class TitleSearch
{
    /**
     * A title fills only its first cell. So does the start of a one-column file, so titles count only above a row of
     * names that is set apart by a blank line or comment signs, has a column of numbers or dates beneath it, or is
     * wider than they are and made of usual names.
     *
     * @param list<Record> $records
     * @param list<int> $starts where each record starts
     */
    public static function count(array $records, array $starts): int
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
        $names = Names::of($header, $rows);
        $isHeader =
            $isSetApart && Names::isText($header->cells[0])
            || $names->areText()
            && ($names->haveTypedColumn() || count($records[0]->cells) === 1 && $names->areMostlyUsual());

        return $isHeader ? $titles : 0;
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
}
