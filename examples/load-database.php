<?php

// Loads payments into SQLite in one transaction, and lists the records that cannot be read in a rejects file.
// Running it again updates the payments that are already there. Needs Doctrine DBAL and pdo_sqlite.
//
//     php examples/load-database.php examples/data/payments.csv build/shop.sqlite build/rejects.csv

declare(strict_types=1);

use Doctrine\DBAL\DriverManager;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Doctrine\sqlite_insert_options;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_insert;
use function Flow\ETL\Adapter\Doctrine\to_dbal_transaction;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\schema;

require __DIR__ . '/../vendor/autoload.php';

// A checkout has the system's DBAL, on the include path, and not Composer's.
if (!class_exists(DriverManager::class)) {
    require_once 'Doctrine/DBAL/autoload.php';
}

if ($argc !== 4) {
    fwrite(STDERR, "Usage: load-database.php <payments.csv> <database file> <rejects.csv>\n");
    exit(2);
}

[, $export, $database, $rejects] = $argv;

$connection = DriverManager::getConnection(['driver' => 'pdo_sqlite', 'path' => $database]);
$connection->executeStatement(
    'CREATE TABLE IF NOT EXISTS payments (id INTEGER PRIMARY KEY, order_id INTEGER, amount DECIMAL(12,2), paid_on DATE)',
);

$payments = schema(int_schema('id'), int_schema('order_id'), decimal_schema('amount', 12, 2), date_schema('paid_on'));

$report = data_frame()
    ->read(from_csv($export, schema: $payments)->withCorruptedRecords(to_csv($rejects)->saveMode(overwrite())))
    ->write(to_dbal_transaction($connection, to_dbal_table_insert(
        $connection,
        'payments',
        sqlite_insert_options(conflict_columns: ['id']),
    )))
    ->run(analyze: true);

echo "Loaded {$report->statistics()->totalRows()} payments.\n";
echo data_frame()->read(from_csv($rejects))->count() > 0 ? "Some records were rejected: see {$rejects}.\n" : '';
