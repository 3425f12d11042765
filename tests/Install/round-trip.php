<?php

// For a project in the current directory. Takes a CSV file through each format that needs the extension or has a native
// reader, and prints it again.

declare(strict_types=1);

use function Flow\ETL\Adapter\Arrow\from_arrow;
use function Flow\ETL\Adapter\Arrow\to_arrow;
use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Delta\from_delta;
use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\ETL\Adapter\Excel\DSL\to_excel;
use function Flow\ETL\Adapter\XML\from_xml;
use function Flow\ETL\Adapter\XML\to_xml;
use function Flow\ETL\DSL\data_frame;

require getcwd() . '/vendor/autoload.php';

[, $input, $folder] = $argv;

data_frame()->read(from_csv($input))->write(to_excel("{$folder}/rows.xlsx"))->run();
data_frame()
    ->read(from_excel("{$folder}/rows.xlsx"))
    ->write(to_xml("{$folder}/rows.xml", 'rows', 'row'))
    ->run();
data_frame()
    ->read(from_xml("{$folder}/rows.xml", 'rows/row')->asColumns())
    ->write(to_arrow("{$folder}/rows.arrow"))
    ->run();
data_frame()->read(from_arrow("{$folder}/rows.arrow"))->write(to_delta("{$folder}/table"))->run();
data_frame()->read(from_delta("{$folder}/table"))->write(to_csv('php://output'))->run();
