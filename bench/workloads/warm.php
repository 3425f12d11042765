<?php

declare(strict_types=1);

// warm.php WORKLOAD DATA OUT: repeats a 100-row pipeline as a long-lived worker would, and prints its median seconds.

use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;

use function Flow\Bench\generate_orders;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

require __DIR__ . '/../../vendor/autoload.php';
require __DIR__ . '/rows.php';

const WARM_UP = 200;

const REPEATS = 1001;

$backend = match (getenv('BENCH_BACKEND')) {
    'RustBackend' => new RustBackend(),
    'PhpBackend' => new PhpBackend(),
};
$orders = iterator_to_array(generate_orders(100));
$times = [];

for ($round = 0; $round < (WARM_UP + REPEATS); $round++) {
    $start = hrtime(true);
    $result = data_frame(config_builder()->backend($backend))
        ->read(from_array($orders))
        ->filter(ref('id')->greaterThan(10))
        ->withColumn('doubled', ref('total')->multiply(2))
        ->groupBy('status')
        ->aggregate(sum(ref('doubled')))
        ->sortBy('status')
        ->fetch()
        ->toArray();
    $times[] = (hrtime(true) - $start) / 1e9;
}

data_frame()->read(from_array($result))->write(to_csv("{$argv[3]}/result.csv"))->run();

$times = array_slice($times, WARM_UP);
sort($times);

echo $times[intdiv(REPEATS, 2)];
