<?php

declare(strict_types=1);

// Runs one query for run.py and prints its rows, its time and its execution plan as JSON.

use Flow\Bench\Tpch\Queries;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Planning\Logical\Trigger;

require __DIR__ . '/../../vendor/autoload.php';
require __DIR__ . '/Queries.php';

[, $directory, $number] = $argv;

$start = hrtime(true);
$frame = (new Queries($directory))->number((int) $number);
$rows = $frame->fetch()->toArray(withKeys: false);
$seconds = (hrtime(true) - $start) / 1e9;

array_walk_recursive($rows, static function (mixed &$value): void {
    $value = $value instanceof DateTimeInterface ? $value->format('Y-m-d') : $value;
});

echo
    json_encode([
        'rows' => $rows,
        'seconds' => $seconds,
        'plan' => $frame->explain(Trigger::rows)->toString(Stage::execution),
    ], JSON_THROW_ON_ERROR | JSON_PRESERVE_ZERO_FRACTION)
;
