<?php

declare(strict_types=1);

// flow.php QUESTION DATA OUT: runs one question of the db-benchmark, and prints its seconds.

use Flow\ETL\API\DataFrame;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\corr;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\min;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\stddev;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;

require __DIR__ . '/../../vendor/autoload.php';

[, $question, $data, $out] = $argv;

$table = static fn(string $name): DataFrame => data_frame()->read(from_parquet("{$data}/{$name}.parquet"));
$join = static fn(string $right, string $key, string $type): DataFrame => $table('left')
    ->join($table($right), join_on([$key => $key], 'right_'), $type)
    ->drop("right_{$key}");

$start = hrtime(true);

$frame = match ($question) {
    'sum_by_text' => $table('groups')->groupBy('id1')->aggregate(sum('v1')),
    'sum_by_two_texts' => $table('groups')->groupBy(['id1', 'id2'])->aggregate(sum('v1')),
    'sum_mean_by_many_texts' => $table('groups')->groupBy('id3')->aggregate(sum('v1'), average('v3')),
    'means_by_number' => $table('groups')->groupBy('id4')->aggregate(average('v1'), average('v2'), average('v3')),
    'sums_by_many_numbers' => $table('groups')->groupBy('id6')->aggregate(sum('v1'), sum('v2'), sum('v3')),
    'median_deviation' => $table('groups')->groupBy(['id4', 'id5'])->aggregate(median('v3'), stddev('v3')),
    'range_by_many_texts' => $table('groups')
        ->groupBy('id3')
        ->aggregate(max('v1'), min('v2'))
        ->withColumn('spread', ref('v1_max')->minus(ref('v2_min')))
        ->select('id3', 'spread'),
    'largest_two' => $table('groups')
        ->withColumn('place', row_number()->over(window()->partitionBy('id6')->orderBy(ref('v3')->desc())))
        ->filter(ref('place')->lessThanEqual(2))
        ->select('id6', 'v3'),
    'regression' => $table('groups')->groupBy(['id2', 'id4'])->aggregate(corr('v1', 'v2')->power(2)->as('r2')),
    'six_keys' => $table('groups')
        ->groupBy(['id1', 'id2', 'id3', 'id4', 'id5', 'id6'])
        ->aggregate(sum('v3'), count('v1')),
    'join_small' => $join('small', 'id1', 'inner'),
    'join_medium' => $join('medium', 'id2', 'inner'),
    'join_medium_left' => $join('medium', 'id2', 'left'),
    'join_medium_text' => $join('medium', 'id5', 'inner'),
    'join_big' => $join('big', 'id3', 'inner'),
};
$frame->write(to_parquet("{$out}/result.parquet"))->run();

echo (hrtime(true) - $start) / 1e9;
