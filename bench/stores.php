<?php

declare(strict_types=1);

// One job of stores.py: stores.php JOB SOURCE [DESTINATION]. Prints its rows and the seconds that it took.

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

require __DIR__ . '/../vendor/autoload.php';

[, $job, $source] = $argv;
$start = hrtime(true);
$frame = data_frame()->read(from_parquet($source));

$rows = match ($job) {
    'pruned' => $frame
        ->filter(ref('shop')->equals('s042'))
        ->filter(ref('quantity')->greaterThan(2))
        ->groupBy('status')
        ->aggregate(count('id'), sum('cents'))
        ->fetch()
        ->toArray(),
    'scan' => $frame
        ->groupBy('status')
        ->aggregate(count('id'), sum('cents'), sum('quantity'), max('id'), max('customer'))
        ->fetch()
        ->toArray(),
    'write' => $frame->write(to_parquet("{$argv[3]}/orders.parquet")->partitionBy('shop'))->run() ?? [],
};

echo json_encode(['seconds' => (hrtime(true) - $start) / 1e9, 'rows' => array_map(array_values(...), $rows)]);
