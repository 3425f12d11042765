<?php

declare(strict_types=1);

// flow.php WORKLOAD DATA OUT: runs one workload and prints its seconds.

use Flow\ETL\API\DataFrame;

use function Flow\Bench\generate_orders;
use function Flow\Bench\write_quantity;
use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\partition_by;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\rank;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;

require __DIR__ . '/../../vendor/autoload.php';
require __DIR__ . '/rows.php';

[, $workload, $data, $out] = $argv;

$csv = static fn(string $name): DataFrame => data_frame()->read(from_csv("{$data}/{$name}.csv"));
$parquet = static fn(string $name): DataFrame => data_frame()->read(from_parquet("{$data}/{$name}.parquet"));
$totals = static fn(DataFrame $frame, string ...$keys): DataFrame => $frame
    ->groupBy($keys)
    ->aggregate(sum(ref('total')));
$toCsv = static fn(DataFrame $frame): mixed => $frame->write(to_csv("{$out}/result.csv"))->run();
$toParquet = static fn(DataFrame $frame): mixed => $frame->write(to_parquet("{$out}/result.parquet"))->run();

$start = hrtime(true);

match ($workload) {
    'csv_aggregate' => $toCsv(
        $totals($csv('orders')->filter(ref('status')->equals('paid')), 'country')
            ->sortBy(ref('total_sum')->desc())
            ->limit(10),
    ),
    'csv_to_lake' => $csv('orders')
        ->write(to_parquet("{$out}/lake/orders.parquet")->partitionBy(partition_by('country')))->run(),
    'parquet_to_csv' => $toCsv($parquet('orders')),
    'lake_pruned' => $toCsv($totals(
        $parquet('day=*/country=*/*')->filter(ref('day')->equals('2024-06-01')),
        'country',
    )),
    'group_many' => $toParquet(
        $parquet('orders')->groupBy('customer_id')->aggregate(sum(ref('total')), max(ref('quantity'))),
    ),
    'join' => $toCsv($totals(
        $parquet('orders')->join($parquet('customers'), join_on(['customer_id' => 'cid']), 'inner'),
        'segment',
    )),
    'sort' => $toParquet($parquet('orders')->sortBy([ref('sku'), ref('total')->desc()])),
    'rows_to_php' => write_quantity($csv('orders')->getEachAsArray(), "{$out}/result.csv"),
    'rows_from_php' => $toCsv(data_frame()->read(from_array(
        generate_orders((int) getenv('BENCH_ROWS')),
        schema(int_schema('id'), str_schema('status'), str_schema('sku'), float_schema('total')),
    ))),
    'wide_text', 'columns_200_csv' => $toParquet($csv('input')),
    'all_quoted' => $toParquet($csv('orders')),
    'columns_200_parquet' => $toCsv($parquet('input')),
    'string_keys' => $toParquet($totals($parquet('input'), 'email')),
    'two_column_keys' => $toParquet($totals($parquet('input'), 'country', 'shop')),
    'skewed_keys' => $toParquet($totals($parquet('input'), 'page')),
    'string_join' => $toCsv($totals(
        $parquet('input')->join($parquet('accounts'), join_on(['email' => 'address']), 'inner'),
        'segment',
    )),
    'long_string_sort' => $toParquet($parquet('input')->sortBy('url')),
    'distinct_keys' => $toParquet($parquet('input')->select('email', 'country')->dropDuplicates('email', 'country')),
    'count_distinct' => $toCsv(
        $parquet('input')->groupBy('country')->aggregate(count_distinct(ref('shop')->as('shops'))),
    ),
    'window_rank' => $toParquet(
        $parquet('orders')
            ->select('id', 'customer_id', 'total')
            ->withColumn('place', rank()->over(window()->partitionBy('customer_id')->orderBy('total'))),
    ),
    'top_rows' => $toCsv($parquet('orders')->sortBy([ref('total')->desc(), 'id'])->limit(100)),
    'running_total' => $toParquet(
        $parquet('orders')
            ->withColumn('sold', sum(ref('quantity'))->over(window()->partitionBy('country')->orderBy('id')))
            ->select('id', 'sold'),
    ),
    'median' => $toCsv(
        $parquet('orders')
            ->withColumn('value', ref('quantity')->multiply(ref('total')))
            ->groupBy('country')
            ->aggregate(median(ref('value'))),
    ),
    'quantile' => $toCsv(
        $parquet('orders')
            ->groupBy('country')
            ->aggregate(quantile(ref('quantity')->multiply(ref('total')), 0.95)->as('p95')),
    ),
    'large_right_join' => $toCsv($totals(
        $parquet('customers')->join($parquet('orders'), join_on(['cid' => 'customer_id']), 'inner'),
        'segment',
    )),
    'as_of_join' => $toCsv(
        $parquet('orders')
            ->joinAsOf($parquet('prices'), on: ['created_at' => 'valid_from'], by: ['sku'])
            ->groupBy('country')
            ->aggregate(sum(ref('cents')->multiply(ref('quantity')))->as('revenue')),
    ),
    'range_join' => $toCsv($totals(
        $parquet('orders')->join($parquet('ranges'), ref('customer_id')->between(ref('low'), ref('high')), 'inner'),
        'segment',
    )),
    'except' => $toParquet(
        $parquet('orders')->select('id', 'sku', 'total')->except($parquet('changed')->select('id', 'sku', 'total')),
    ),
    'regex_replace' => $toParquet(
        $parquet('orders')->select('id', 'sku')->withColumn('sku', ref('sku')->regexReplace('/[0-3]+/', '#')),
    ),
    'small_csv_files' => $toCsv($totals($csv('*'), 'country')),
    'small_parquet_files' => $toCsv($totals($parquet('*'), 'country')),
};

echo (hrtime(true) - $start) / 1e9;
