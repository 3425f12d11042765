<?php

// Totals the revenue of each month and product at the price that held when it was sold, as CSV. Sales from before a
// product's first price are counted apart.
//
//     php examples/revenue-at-price.php examples/data/sales.csv examples/data/prices.csv

declare(strict_types=1);

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;

require __DIR__ . '/../vendor/autoload.php';

if ($argc !== 3) {
    fwrite(STDERR, "Usage: revenue-at-price.php <sales> <prices>\n");
    exit(2);
}

$priceList = schema(str_schema('sku'), date_schema('valid_from'), decimal_schema('price', 10, 2));
$prices = data_frame()->read(from_csv($argv[2])->withSchema($priceList));

data_frame()
    ->read(from_csv($argv[1]))
    ->joinAsOf($prices, on: ['sold_at' => 'valid_from'], by: ['sku'])
    ->groupBy(ref('sold_at')->dateFormat('Y-m')->as('month'), 'sku')
    ->aggregate(
        sum(ref('price')->multiply(ref('quantity')))->as('revenue'),
        count()->filter(ref('price')->isNull())->as('unpriced'),
    )
    ->sortBy('month', 'sku')
    ->write(to_csv('php://output'))
    ->run();
