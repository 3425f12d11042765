<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

use Flow\ETL\IO\Table\Fault;
use Flow\Native\Shape;

/** @internal Tells a sheet of titles and remarks that stands before the table. Its lines would pass for rows. */
final class Cover
{
    private const MOST_ROWS = 30;

    /** A label and its value. */
    private const MOST_CELLS = 2;

    /** @param non-empty-list<!Shape::ExcelLine> $rows the first ones of the sheet that is read by default */
    public static function fault(Workbook $workbook, string $sheet, array $rows): ?Fault
    {
        $width = self::width($rows);
        $hasPhrase = preg_grep('/\S \S/', array_merge(...array_column($rows, 'cells'))) !== [];

        if (
            count($rows) > self::MOST_ROWS
            || count($rows[0]['cells']) > 1
            || $width > self::MOST_CELLS
            || !$hasPhrase
        ) {
            return null;
        }

        foreach ($workbook->sheets() as [$name, $isVisible]) {
            if ($isVisible && $name !== $sheet && self::width($workbook->top($name, Edges::TOP_ROWS)) > $width) {
                return SheetFault::cover($name);
            }
        }

        return null;
    }

    /** @param list<!Shape::ExcelLine> $rows */
    private static function width(array $rows): int
    {
        return max([0, ...array_map(static fn(array $row): int => count($row['cells']), $rows)]);
    }
}
