<?php

// Imports three suppliers' price lists into SQLite: a workbook, a German CSV export and an XML feed. Rows that cannot be
// read or break a rule go to a workbook, with their reasons. Running it again updates the products that are there.
// Needs the extension and pdo_sqlite.
//
//     php -d extension=build/flow_php.so examples/import-suppliers.php examples/data build/shop.sqlite build/rejects.xlsx

declare(strict_types=1);

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\ETL\Adapter\Excel\DSL\to_excel;
use function Flow\ETL\Adapter\PDO\to_pdo;
use function Flow\ETL\Adapter\XML\from_xml;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\window;
use function Flow\Types\DSL\type_decimal;

require __DIR__ . '/../vendor/autoload.php';

if ($argc !== 4) {
    fwrite(STDERR, "Usage: import-suppliers.php <folder of lists> <database file> <rejects.xlsx>\n");
    exit(2);
}

[, $lists, $database, $report] = $argv;

$money = type_decimal(12, 2);
$rejects = to_excel($report)->withSheetName('Rejects')->saveMode(overwrite());

// The title above this table and the note under it need no option.
$north = data_frame()
    ->read(
        from_excel("{$lists}/supplier-north.xlsx")->withTypes(['Net price' => $money])->withCorruptedRecords($rejects),
    )
    ->select(
        lit('north')->as('supplier'),
        ref('Item no.')->as('sku'),
        ref('Description')->as('name'),
        ref('Net price')->as('price'),
        ref('In stock')->as('stock'),
    );

// Nor do the semicolons and the decimal commas of this one.
$south = data_frame()
    ->read(
        from_csv("{$lists}/supplier-south.csv")
            ->withEncoding('Windows-1252')
            ->withTypes(['Preis' => $money])
            ->withCorruptedRecords($rejects),
    )
    ->select(
        lit('south')->as('supplier'),
        ref('Artikel')->as('sku'),
        ref('Bezeichnung')->as('name'),
        ref('Preis')->as('price'),
        ref('Bestand')->as('stock'),
    );

$west = data_frame()
    ->read(
        from_xml("{$lists}/supplier-west.xml", 'catalog/product')
            ->asColumns()
            ->withTypes(['price' => $money])
            ->withCorruptedRecords($rejects),
    )
    ->select(lit('west')->as('supplier'), ref('_sku')->as('sku'), 'name', 'price', 'stock');

$run = $north
    ->unionByName($south)
    ->unionByName($west)
    ->withColumn('sku', ref('sku')->trim()->upper())
    ->withColumn('name', ref('name')->trim()->regexReplace('/\s+/', ' '))
    ->withColumn('stock', ref('stock')->coalesce(0))
    ->check([
        'the SKU is missing' => ref('sku')->notEquals(''),
        'the price is not positive' => ref('price')->greaterThan(0),
        'the SKU is listed twice' => count()->over(window()->partitionBy('supplier', 'sku'))->equals(1),
    ], rejects: $rejects)
    ->write(to_pdo(new PDO("sqlite:{$database}"), 'products')->createTable()->upsert(['supplier', 'sku']))
    ->run(analyze: true);

$rejected = data_frame()->read(from_excel($report))->count();

echo "Imported {$run->statistics()->totalRows()} products, and rejected {$rejected}: see {$report}.\n";
