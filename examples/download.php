<?php

// A web endpoint that sends the paid orders as a CSV download while it reads them. It needs no temporary file, and
// its memory does not grow with the rows.
//
//     php -S localhost:8000 examples/download.php

declare(strict_types=1);

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\ref;

require __DIR__ . '/../vendor/autoload.php';

$orders = data_frame()
    ->read(from_csv(__DIR__ . '/data/orders.csv'))
    ->filter(ref('status')->equals('paid'))
    ->select('id', 'country', 'total');

// A missing file or column throws here, while the response can still be an error.
$orders->schema();

header('Content-Type: text/csv; charset=utf-8');
header('Content-Disposition: attachment; filename="orders.csv"');

// An output buffer would collect the whole file.
while (ob_get_level() > 0) {
    ob_end_clean();
}

$orders->write(to_csv('php://output')->forSpreadsheets())->run();
