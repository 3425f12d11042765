<?php

// Prints the three best-selling products of each country, as CSV. Products that tie share a place.
//
//     php examples/top-3-per-group.php examples/data/invoice-lines.csv

declare(strict_types=1);

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\rank;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;

require __DIR__ . '/../vendor/autoload.php';

if ($argc !== 2) {
    fwrite(STDERR, "Usage: top-3-per-group.php <invoice lines>\n");
    exit(2);
}

data_frame()
    ->read(from_csv($argv[1]))
    ->groupBy('country', 'sku')
    ->aggregate(sum('quantity')->as('sold'))
    ->filter(rank()->over(window()->partitionBy('country')->orderBy(ref('sold')->desc()))->lessThanEqual(3))
    ->sortBy('country', ref('sold')->desc(), 'sku')
    ->write(to_csv('php://output'))
    ->run();
