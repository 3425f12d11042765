<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\CellFault;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\Values\Schema\Definition;

/** @internal The wording for the rows of a sheet that cannot be read. */
final class SheetFault
{
    private const EVERY_ROW = 'inferSchema(infer_schema()->everyRow()->everySource())';

    public static function misfit(Definition $column, string $cell, bool $isDeclared): Fault
    {
        return new Fault(
            ($isDeclared
                ? CellFault::declaredMisfit($column, $cell)
                : CellFault::inferredMisfit($column, $cell))->reason,
            'If it stands for a missing value, say so with withNullValues(). '
            . (
                $isDeclared
                    ? 'Declare another type with withTypes(), '
                    : 'The type comes from the first rows. Declare it with withTypes(), infer it from all rows with '
                    . self::EVERY_ROW
                    . ', '
            )
            . Fault::SET_ASIDE,
        );
    }

    public static function cover(string $other): Fault
    {
        return new Fault(
            'the lines look like a cover, and sheet ' . Fault::show($other) . ' has a wider table',
            'Name the sheet to read with withSheetName().',
        );
    }

    public static function short(): Fault
    {
        return new Fault(
            'the row ends before the last column',
            'Allow short rows with withMissingColumnsAsNull(), ' . Fault::SET_ASIDE,
        );
    }

    public static function stray(int $position, string $cell): Fault
    {
        for ($letters = '', $rest = $position; $rest >= 0; $rest = intdiv($rest, 26) - 1) {
            $letters = chr(ord('A') + ($rest % 26)) . $letters;
        }

        return new Fault(
            "column {$letters} holds " . Fault::show($cell) . ', but has no name, and no value in the first rows',
            'Find all columns with '
            . self::EVERY_ROW
            . ', name those that you want with select(), '
            . Fault::SET_ASIDE,
        );
    }

    public static function unsaved(Definition $column): Fault
    {
        return new Fault(
            'column ' . Fault::show($column->name()) . ' has a formula that was saved without its value',
            'Open the workbook in a spreadsheet program and save it, read such cells as null with withUnsavedFormulasAsNull(), '
            . Fault::SET_ASIDE,
        );
    }
}
