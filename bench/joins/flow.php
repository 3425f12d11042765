<?php

declare(strict_types=1);

// flow.php QUERY DATA OUT: runs one query of the suites tpch and star, and prints its seconds.

use Flow\Bench\Joins\Star;
use Flow\Bench\Joins\Tpch;
use Flow\ETL\Planning\Logical\Stage;

use function Flow\ETL\Adapter\Parquet\to_parquet;

require __DIR__ . '/../../vendor/autoload.php';
require __DIR__ . '/Star.php';
require __DIR__ . '/Tpch.php';

[, $query, $data, $out] = $argv;

$start = hrtime(true);
$frame = method_exists(Tpch::class, $query) ? (new Tpch($data))->$query() : (new Star($data))->query($query);
$frame = $frame->write(to_parquet("{$out}/result.parquet"));
$frame->run();
$seconds = (hrtime(true) - $start) / 1e9;

$plan = $frame->explain()->toString(Stage::execution);
echo str_contains($plan, 'Runs: in PHP') ? $plan : $seconds;
