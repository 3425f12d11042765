<?php

declare(strict_types=1);

// Our side of delta.py: takes one operation on each line of its input, and answers each with a line.

use Flow\ETL\IO\Filesystem\SaveMode;

use function Flow\ETL\Adapter\Delta\delta_table;
use function Flow\ETL\Adapter\Delta\from_delta;
use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;

require __DIR__ . '/../../vendor/autoload.php';

while (($line = fgets(STDIN)) !== false) {
    [$operation, $table, $file, $argument] = json_decode($line, true);
    $rows = data_frame()->read(from_parquet($file));

    match ($operation) {
        'read' => data_frame()
            ->read($argument === null ? from_delta($table) : from_delta($table)->withVersion($argument))
            ->write(to_parquet($file)->saveMode(overwrite()))
            ->run(),
        'create' => $rows->write(to_delta($table)->partitionBy($argument))->run(),
        'append', 'overwrite', 'replace' => $rows->write(
            to_delta($table)->saveMode(SaveMode::from($operation))->withNewColumns(),
        )->run(),
        'merge' => $rows->write(to_delta($table)->mergeOn('id'))->run(),
        'delete' => delta_table($table)->delete(ref($argument[0])->equals($argument[1])),
        'compact' => delta_table($table)->compact(),
        'vacuum' => delta_table($table)->vacuum(new DateInterval('PT0S'), force: true),
    };

    echo "done\n";
}
