<?php

declare(strict_types=1);

// Does one job for sources.py and prints the outcome as JSON.

use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

require __DIR__ . '/../vendor/autoload.php';

[, $job, $path] = $argv;
$start = hrtime(true);
$frame = data_frame()->read(match (pathinfo($path, PATHINFO_EXTENSION)) {
    'json' => from_json($path),
    'floe' => from_floe($path),
    default => from_json_lines($path),
});

if ($job === 'convert') {
    $frame->write(to_floe($argv[3]))->run();
    echo '{}';

    exit();
}

$rows = $frame
    ->filter(ref('status')->equals('paid')->and(ref('quantity')->greaterThan(2)))
    ->groupBy('country')
    ->aggregate(count(ref('id')), sum(ref('quantity')), sum(ref('price')))
    ->fetch()
    ->toArray();
$seconds = (hrtime(true) - $start) / 1e9;

// The kernel's figure includes the extension's memory, which PHP's own does not.
$peak = [];
preg_match('/VmHWM:\s+(\d+) kB/', file_get_contents('/proc/self/status'), $peak);

echo
    json_encode(['rows' => array_map(array_values(...), $rows), 'seconds' => $seconds, 'mib' => (int) $peak[1] / 1024])
;
