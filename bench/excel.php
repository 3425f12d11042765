<?php

declare(strict_types=1);

// The jobs of excel.py: `write FOLDER` or `read FOLDER`.

use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\ETL\Adapter\Excel\DSL\to_excel;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\sum;

require __DIR__ . '/../vendor/autoload.php';

[, $job, $folder] = $argv;
[$start, $rows] = [hrtime(true), []];

if ($job === 'write') {
    data_frame()
        ->read(from_parquet("{$folder}/orders.parquet"))
        ->write(to_excel("{$folder}/flow.xlsx")->saveMode(overwrite()))
        ->run();
} else {
    $rows = data_frame()
        ->read(from_excel("{$folder}/peer.xlsx"))
        ->groupBy('country', 'gift')
        ->aggregate(...array_map(sum(...), ['id', 'quantity', 'price', 'weight']), ...array_map(max(...), [
            'sku',
            'customer',
            'due',
            'placed_at',
        ]))
        ->toArray();
}

$plain = static fn(mixed $value): mixed => $value instanceof DateTimeInterface ? $value->getTimestamp() : $value;

echo
    json_encode([
        'seconds' => (hrtime(true) - $start) / 1e9,
        'rows' => array_map(static fn(array $row): array => array_map($plain, array_values($row)), $rows),
    ], JSON_PRESERVE_ZERO_FRACTION)
;
