<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

/** The kinds of workbook that can be read. */
enum ExcelReader
{
    case XLSX;
    case ODS;
    case XLS;
}
