<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * The rows of one sheet of a workbook that are not blank. It is there only with the Cargo feature `excel`.
 * The message of a failure goes on from `Cannot read "a.xlsx": `.
 *
 * @internal
 */
class Sheet
{
    /**
     * @param string $workbook Shape::ExcelWorkbook, in JSON
     * @param ?string $name null for the first visible sheet that has a value
     */
    public static function open(string $workbook, ?string $name = null): Sheet {}

    /** @return string the name of each sheet and whether it is visible, in JSON */
    public static function names(string $workbook): string {}

    public function name(): string {}

    /** @return string a list of Shape::ExcelLine in JSON: the first rows after that one */
    public function top(int $after, int $count): string {}

    /** @param string $body Shape::ExcelBody, in JSON */
    public function start(string $body): void {}

    /** @return ?string at the end of the sheet, the rows that are held back until endBefore() */
    public function advance(int $rows): ?string {}

    public function endBefore(int $row): void {}

    /** @return array{int, int} the rows that were tallied, and about their bytes as text */
    public function sample(int $rows): array {}

    /** @return string Shape::ExcelTally by position, in JSON */
    public function tallies(): string {}

    /**
     * @param string $table Shape::ExcelTable, in JSON
     *
     * @return bool false if the sample was too large to keep
     */
    public function rewind(string $table): bool {}

    /** @return ?array{Rows, string} the columns and then the row numbers; and Shape::ExcelDoubt by index, in JSON */
    public function read(int $rows): ?array {}
}
