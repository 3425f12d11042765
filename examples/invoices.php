<?php

// Totals invoices in exact cents, as CSV. Each line is rounded after its discount, and VAT once for each rate of an invoice.
//
//     php examples/invoices.php examples/data/invoice-lines.csv

declare(strict_types=1);

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;

require __DIR__ . '/../vendor/autoload.php';

if ($argc !== 2) {
    fwrite(STDERR, "Usage: invoices.php <invoice lines>\n");
    exit(2);
}

// Declared as decimals, the amounts never pass through a float.
$lines = from_csv($argv[1])
    ->withSchema(schema(
        str_schema('invoice'),
        int_schema('quantity'),
        decimal_schema('unit_price', 10, 2),
        decimal_schema('discount', 3, 2),
        decimal_schema('vat_rate', 4, 3),
    ));
$net = sum(
    ref('unit_price')
        ->multiply(ref('quantity'))
        ->multiply(lit(1)->minus(ref('discount')))
        ->round(2),
);

data_frame()
    ->read($lines)
    ->groupBy('invoice', 'vat_rate')
    ->aggregate($net->as('net'), $net->multiply(ref('vat_rate'))->round(2)->as('vat'))
    ->groupBy('invoice')
    ->aggregate(sum('net')->as('net'), sum('vat')->as('vat'), sum('net')->plus(sum('vat'))->as('gross'))
    ->sortBy('invoice')
    ->write(to_csv('php://output'))
    ->run();
