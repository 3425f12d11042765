<?php

// Turns a CSV export of orders into a Parquet dataset with a directory for each month. Running it again replaces the
// months that the export holds and keeps the others. Needs the extension.
//
//     php -d extension=build/flow_php.so examples/csv-to-parquet.php examples/data/orders.csv build/orders

declare(strict_types=1);

use Flow\Parquet\ParquetFile\Compressions;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\partition_by;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

require __DIR__ . '/../vendor/autoload.php';

if ($argc !== 3) {
    fwrite(STDERR, "Usage: csv-to-parquet.php <orders.csv> <dataset directory>\n");
    exit(2);
}

[, $export, $dataset] = $argv;

// A declared schema keeps money exact, and gives every export the same types.
$orders = schema(
    int_schema('id'),
    int_schema('customer_id'),
    str_schema('country'),
    str_schema('status'),
    decimal_schema('total', 12, 2),
    datetime_schema('created_at'),
);

$report = data_frame()
    ->read(from_csv($export, schema: $orders))
    ->dropDuplicates('id')
    ->withColumn('month', ref('created_at')->dateFormat('Y-m'))
    ->write(
        to_parquet("{$dataset}/orders.parquet", compressions: Compressions::ZSTD)
            ->partitionBy(partition_by('month'))
            ->saveMode(overwrite()),
    )
    ->run(analyze: true);

echo "Wrote {$report->statistics()->totalRows()} orders.\n";
