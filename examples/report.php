<?php

// Ranks the countries by revenue in each month, from the dataset that csv-to-parquet.php wrote. Needs the extension.
//
//     php -d extension=build/flow_php.so examples/report.php build/orders 2024-02

declare(strict_types=1);

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\rank;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;

require __DIR__ . '/../vendor/autoload.php';

if ($argc !== 3) {
    fwrite(STDERR, "Usage: report.php <dataset directory> <first month, as 2024-02>\n");
    exit(2);
}

[, $dataset, $firstMonth] = $argv;

data_frame()
    ->read(from_parquet("{$dataset}/month=*/*.parquet"))
    // The month is in the path, so this filter skips whole directories.
    ->filter(ref('month')->greaterThanEqual($firstMonth))
    ->filter(ref('status')->equals('paid'))
    ->groupBy('month', 'country')
    ->aggregate(count()->as('orders'), sum('total')->as('revenue'))
    ->withColumn('rank', rank()->over(window()->partitionBy('month')->orderBy(ref('revenue')->desc())))
    ->sortBy('month', 'rank')
    ->printRows(limit: null);
