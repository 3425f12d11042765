<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\DSL;

use Flow\ETL\Adapter\Excel\IO\Extractor\ExcelExtractor;
use Flow\ETL\Adapter\Excel\IO\Loader\ExcelLoader;
use Flow\ETL\Adapter\Excel\IO\SheetName;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Patterns;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/** Reads a sheet of an XLSX, XLS or ODS workbook, of a directory of them or of a pattern. Needs the extension. */
function from_excel(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem()): ExcelExtractor
{
    return new ExcelExtractor($path, $filesystem);
}

/** Writes XLSX, or ODS under a name that ends in `.ods`. Needs the extension. */
function to_excel(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem()): ExcelLoader
{
    return new ExcelLoader($path, $filesystem);
}

/** Whether a text can name a sheet. */
function is_valid_excel_sheet_name(ScalarFunction|string $sheet_name): BuiltinFunction
{
    return Patterns::matches('regexMatch', SheetName::PATTERN, $sheet_name, 0, 0);
}
