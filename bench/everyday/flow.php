<?php

declare(strict_types=1);

// flow.php JOB DATA OUT: runs one everyday job, and prints its seconds.

use Flow\ETL\API\DataFrame;
use Flow\ETL\IO\Extractor;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\pivot_values;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sprintf;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;

require __DIR__ . '/../../vendor/autoload.php';

[, $job, $data, $out] = $argv;

$read = static fn(Extractor $source): DataFrame => data_frame()->read($source);
$totals = static fn(Extractor $source): DataFrame => $read($source)
    ->groupBy(['town', 'service'])
    ->aggregate(sum('fee'), max('grams'));

$start = hrtime(true);
$frame = match ($job) {
    'decimal_commas' => $read(from_csv("{$data}/billing.csv"))
        ->withColumn('month', ref('day')->dateFormat('Y-m'))
        ->groupBy(['month', 'depot'])
        ->aggregate(sum('fee')),
    'thousands_and_markers' => $read(from_csv("{$data}/insurance.csv"))->select('id', 'grams', 'insured', 'scanned'),
    'windows_1252' => $totals(from_csv("{$data}/legacy.csv")->withEncoding('Windows-1252')),
    'utf_16' => $totals(from_csv("{$data}/spreadsheet.csv")),
    'gzip_json_lines' => $totals(from_json_lines("{$data}/events.jsonl.gz")),
    'json_array' => $totals(from_json("{$data}/parcels.json")),
    'archives_and_pivot' => $read(from_all(from_csv("{$data}/history"), from_parquet("{$data}/parcels.parquet")))
        ->groupBy('depot')
        ->pivot(ref('service'), pivot_values('standard', 'express', 'locker', 'freight'))
        ->aggregate(sum('grams')),
    'damaged_lines' => $read(from_csv(
        "{$data}/damaged.csv",
        schema: schema(
            int_schema('id'),
            int_schema('depot'),
            str_schema('town'),
            str_schema('service'),
            int_schema('grams'),
            float_schema('fee'),
        ),
    )->withCorruptedRecords(to_csv("{$out}/rejects.csv"))),
    'nested_json' => $read(from_json_lines("{$data}/routes.jsonl"))
        ->withColumn('town', ref('recipient')->arrayGet('address.town'))
        ->withColumn('stop', ref('stops')->expand())
        ->withColumn('minutes', ref('stop')->arrayGet('minutes'))
        ->select('id', 'town', 'minutes'),
    'tidy_text' => $read(from_csv("{$data}/recipients.csv"))
        ->withColumn('name', ref('name')->collapseWhitespace()->lower())
        ->withColumn('email', ref('email')->trim()->lower())
        ->withColumn('phone', ref('phone')->regexReplace('/\D/', '')),
    'dates_and_lag' => $read(from_csv("{$data}/scans.csv"))
        ->withColumn('at', ref('at')->toDateTime('Ymd-His'))
        ->withColumn('previous', lag('grams')->over(window()->partitionBy('depot')->orderBy('at')))
        ->withColumn('at', ref('at')->dateTimeFormat('D, d M Y H:i')),
    'labels_to_json' => $read(from_parquet("{$data}/parcels.parquet"))
        ->withColumn('label', sprintf('%s-%09d', ref('town'), ref('id')))
        ->select('label', 'service', 'fee'),
    'to_gzip' => $read(from_parquet("{$data}/parcels.parquet")),
};
$frame = $frame->write(match ($job) {
    'labels_to_json' => to_json("{$out}/result.json"),
    'to_gzip' => to_csv("{$out}/result.csv.gz"),
    default => to_parquet("{$out}/result.parquet"),
});
$frame->run();

echo (hrtime(true) - $start) / 1e9;
