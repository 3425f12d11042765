<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Loader;

/** The kinds of workbook that can be written. */
enum ExcelWriter
{
    case XLSX;
    case ODS;
}
