<?php

// analytics.php FOLDER: answers the questions of analytics.py about FOLDER/data.parquet, on both backends.

declare(strict_types=1);

use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\NullsOrder;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\corr;
use function Flow\ETL\DSL\current_row;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\date_add;
use function Flow\ETL\DSL\date_diff;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\following;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\last;
use function Flow\ETL\DSL\lead;
use function Flow\ETL\DSL\max_by;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\min_by;
use function Flow\ETL\DSL\preceding;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\stddev;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_timezone;
use function Flow\ETL\DSL\unbounded_preceding;
use function Flow\ETL\DSL\window;

require __DIR__ . '/../../vendor/autoload.php';

$shops = window()->partitionBy('shop');
$history = $shops->orderBy('id');
$moving = $history->rowsBetween(preceding(20), following(3));
$range = static fn($key, $start, $end) => sum('n')->over($shops->orderBy($key)->rangeBetween($start, $end));
$columns = [
    'week' => $range('day', preceding(6, 'days'), current_row()),
    'months' => $range(ref('day')->desc(NullsOrder::FIRST), preceding(1, 'month'), following(1, 'quarter')),
    'hours' => $range('zoned', preceding(36, 'hours'), preceding(90, 'minutes')),
    'zoned_days' => $range('zoned', preceding(2, 'days'), following(1, 'day')),
    'integers' => $range(ref('n')->desc(), following(2), following(9)),
    'floats' => $range('x', unbounded_preceding(), preceding(0.25)),
    'decimals' => $range('price', preceding(1.05), following(0.5)),
    'filled' => last('x', ignoreNulls: true)->over($history),
    'earliest' => first('x', ignoreNulls: true)->over($moving),
    'lagged' => lag('x', 2, ignoreNulls: true)->over($history),
    'led' => lead('n', 1, -1, ignoreNulls: true)->over($history),
    'moving_quantile' => quantile('x', 0.9)->over($moving),
    'running_median' => median('n')->over($history),
    'moving_deviation' => stddev('x')->over($moving),
    'moving_correlation' => corr('x', 'n')->over($moving),
    'moving_best' => max_by('id', 'x')->over($moving),
];

foreach (['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second', 'millisecond'] as $unit) {
    $columns["add_{$unit}"] = date_add(ref('at'), ref('n'), $unit);
    $columns["diff_{$unit}"] = date_diff(ref('day'), ref('at'), $unit);
    $columns["zoned_diff_{$unit}"] = date_diff(ref('zoned'), ref('day'), $unit);
}

foreach ([
    'rust' => config_builder()->morselRows(500),
    'php' => config_builder()->backend(new PhpBackend()),
] as $backend => $config) {
    $data = data_frame($config)->read(from_parquet("{$argv[1]}/data.parquet"));
    $answers = [
        'rows' => $data
            ->withColumn('zoned', to_timezone(ref('at'), 'Europe/Warsaw'))
            ->withColumns($columns)
            ->sortBy('id')
            ->select(...array_keys($columns)),
        'groups' => $data
            ->groupBy('shop')
            ->aggregate(
                quantile('x', 0.95),
                quantile('n', 1 / 3),
                quantile('price', 0.015),
                corr('x', 'n'),
                corr('price', 'x'),
                max_by('id', 'x'),
                min_by('id', 'at'),
            )
            ->sortBy('shop'),
        'long' => $data->unpivot(['n', 'x'])->select('id', 'name', 'value'),
        'latest' => $data->dropDuplicates('shop', 'n', keep: 'last')->select('id', 'x'),
    ];

    foreach ($answers as $name => $frame) {
        $frame->write(to_parquet("{$argv[1]}/{$backend}-{$name}.parquet"))->run();
    }
}
