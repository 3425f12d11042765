<?php

declare(strict_types=1);

// loops.php WORKLOAD DATA OUT: does one workload by hand, with no library, and prints its seconds.

namespace Flow\Bench;

use DateTimeImmutable;
use Generator;

require __DIR__ . '/rows.php';

/** @return Generator<array{quantity: int, ...}> */
function read_orders(string $path): Generator
{
    $file = fopen($path, 'rb');
    // The header.
    fgets($file);

    while (($record = fgetcsv($file, escape: '')) !== false) {
        yield [
            'id' => (int) $record[0],
            'customer_id' => (int) $record[1],
            'country' => $record[2],
            'status' => $record[3],
            'sku' => $record[4],
            'quantity' => (int) $record[5],
            'total' => (float) $record[6],
            'created_at' => new DateTimeImmutable($record[7]),
            'note' => $record[8] === '' ? null : $record[8],
        ];
    }
}

/** @return list<array{string, float}> */
function top_countries(string $path): array
{
    $file = fopen($path, 'rb');
    $paid = [];

    while (($record = fgetcsv($file, escape: '')) !== false) {
        if ($record[3] === 'paid') {
            $paid[$record[2]] ??= 0.0;
            $paid[$record[2]] += (float) $record[6];
        }
    }

    arsort($paid);

    return array_slice(array_map(null, array_keys($paid), $paid), 0, 10);
}

/**
 * @param list<string> $header
 * @param iterable<array<scalar>> $records
 */
function write_csv(string $path, array $header, iterable $records): void
{
    $file = fopen($path, 'wb');
    fputcsv($file, $header, escape: '');

    foreach ($records as $record) {
        fputcsv($file, $record, escape: '');
    }

    fclose($file);
}

[, $workload, $data, $out] = $argv;
$orders = "{$data}/orders.csv";
$result = "{$out}/result.csv";
$start = hrtime(true);

match ($workload) {
    'csv_aggregate' => write_csv($result, ['country', 'total_sum'], top_countries($orders)),
    'rows_to_php' => write_quantity(read_orders($orders), $result),
    'rows_from_php' => write_csv(
        $result,
        ['id', 'status', 'sku', 'total'],
        generate_orders((int) getenv('BENCH_ROWS')),
    ),
};

echo (hrtime(true) - $start) / 1e9;
