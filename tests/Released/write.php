<?php

// Writes the files of a release, with that release's library and extension:
// php -d extension=RELEASE/build/flow_php.so tests/Released/write.php RELEASE tests/Released/COMMIT

declare(strict_types=1);

use Flow\Tests\Released\Shipments;
use Flow\Tests\Support\EveryType;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\Floe\DSL\to_floe;

[, $release, $folder] = $argv;

require "{$release}/vendor/autoload.php";
require_once __DIR__ . '/Shipments.php';

$flow = data_frame(config_builder()->cacheDir("{$folder}/cache"));
$all = $flow->read(from_array(Shipments::rows(), Shipments::schema()));
$loaders = [
    'csv' => to_csv(...),
    'json' => to_json(...),
    'jsonl' => to_json_lines(...),
    'parquet' => to_parquet(...),
    'floe' => to_floe(...),
];

foreach ($loaders as $format => $to) {
    $all->write($to("{$folder}/{$format}/single/s.{$format}"))->run();
    $all->limit(2)->write($to("{$folder}/{$format}/appended/s.{$format}"))->run();
    $all->offset(2)->write($to("{$folder}/{$format}/appended/s.{$format}")->saveMode(append()))->run();
    $all->limit(4)->write($to("{$folder}/{$format}/partitioned/s.{$format}")->partitionBy('city'))->run();
    $all
        ->offset(4)
        ->write($to("{$folder}/{$format}/partitioned/s.{$format}")->partitionBy('city')->saveMode(append()))
        ->run();
}

$all->write(to_csv("{$folder}/csv/packed/s.csv.gz"))->run();
$all->select('weight')->write(to_csv("{$folder}/csv/one-column.csv"))->run();
$all->select('price', 'paid')->write(to_csv("{$folder}/csv/row-of-nulls.csv"))->run();
$all->limit(2)->write(to_csv("{$folder}/csv/placeholder/{city}/s-{part}.csv")->partitionBy('city'))->run();
$all->cache('shipments')->run();

$flow
    ->read(from_array(EveryType::rows(), EveryType::schema()))
    ->cache('every type')
    ->write(to_floe("{$folder}/floe/every-type.floe"))
    ->run();
