<?php

declare(strict_types=1);

// The PHP side of excel.py: `read FILE` prints the rows as JSON, and `write FILE...` writes the same rows to each.

use Flow\Types\Value\Temporal;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\ETL\Adapter\Excel\DSL\to_excel;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ref;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_time;

require __DIR__ . '/../../vendor/autoload.php';

if ($argv[1] === 'read') {
    $rows = data_frame()
        ->read(from_excel($argv[2])->withUnsavedFormulasAsNull())
        ->withColumn('since', ref('since')->dateFormat('Y-m-d'));

    echo json_encode(array_map(static fn(array $row): array => array_map(static fn(mixed $value): mixed => match (
        true
    ) {
        $value instanceof DateTimeInterface => Temporal::text($value),
        $value instanceof DateInterval => Temporal::clock(Temporal::intervalMicros($value)),
        default => $value,
    }, $row), $rows->toArray()), JSON_PRESERVE_ZERO_FRACTION);

    return;
}

$names = ['sheet', 'text', 'whole', 'float', 'price', 'flag', 'day', 'moment', 'time', 'list'];
$frame = data_frame()
    ->read(from_array(array_map(static fn(array $row): array => array_combine($names, $row), [
        ['North', '=1+1', 42, 0.1, '19.90', true, '2024-02-29', '2024-07-01T08:00:05Z', '08:30:00', [1, 2]],
        ['R&D', '007', -7, NAN, null, null, null, null, null, []],
        [
            'North',
            " a  <b> & 😀\nz",
            2 ** 53 + 1,
            1e-7,
            '12345678901234567.89',
            false,
            '1900-03-01',
            null,
            null,
            null,
        ],
    ])))
    ->withColumn('price', ref('price')->cast(type_decimal(20, 2)))
    ->withColumn('day', ref('day')->cast(type_date()))
    ->withColumn('moment', ref('moment')->cast(type_datetime('Europe/Warsaw')))
    ->withColumn('time', ref('time')->cast(type_time()));

foreach (array_slice($argv, 2) as $path) {
    $frame->write(to_excel($path)->withSheetNameFromColumn('sheet'))->run();
}
