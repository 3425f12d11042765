<?php

declare(strict_types=1);

// One merge of delta.py: the table, and the Parquet file of the new rows.

use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\data_frame;

require __DIR__ . '/../vendor/autoload.php';

[, $table, $changes] = $argv;
$start = hrtime(true);

data_frame()->read(from_parquet($changes))->write(to_delta($table)->mergeOn('id'))->run();

$seconds = (hrtime(true) - $start) / 1e9;
$peak = [];
preg_match('/VmHWM:\s+(\d+) kB/', file_get_contents('/proc/self/status'), $peak);

echo json_encode(['seconds' => $seconds, 'mib' => (int) $peak[1] / 1024]);
