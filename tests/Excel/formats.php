<?php

declare(strict_types=1);

use Flow\Native\Sheet;
use Flow\Tests\Support\Format;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\ETL\Adapter\Excel\DSL\to_excel;

// PHP feeds the engine the batches of a sheet, so the read is no native step.
return (
    class_exists(Sheet::class, false)
        ? [new Format(
            'xlsx',
            from_excel(...),
            to_excel(...),
            isNative: false,
            marksItsEnd: true,
            keepsRowsOfNulls: false,
        )]
        : []
);
