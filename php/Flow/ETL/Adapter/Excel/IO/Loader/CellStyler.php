<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Loader;

use Flow\ETL\Values\Schema\Definition;

/** Gives a cell one of OpenSpout's styles. `withCellStyler()` refuses it, since OpenSpout writes no workbook here. */
interface CellStyler
{
    public function style(
        mixed $value,
        Definition $definition,
        int $rowNumber,
        int $columnIndex,
        string $sheetName,
    ): ?object;
}
