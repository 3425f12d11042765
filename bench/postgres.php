<?php

declare(strict_types=1);

// Does one job for postgres.py and prints its row count and the peak memory of the process as JSON.

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\DriverManager;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Doctrine\from_dbal_key_set_qb;
use function Flow\ETL\Adapter\Doctrine\from_dbal_limit_offset;
use function Flow\ETL\Adapter\Doctrine\from_dbal_query;
use function Flow\ETL\Adapter\Doctrine\pagination_key_asc;
use function Flow\ETL\Adapter\Doctrine\pagination_key_set;
use function Flow\ETL\Adapter\PostgreSql\from_pgsql_cursor;
use function Flow\ETL\Adapter\PostgreSql\pgsql_client;
use function Flow\ETL\Adapter\PostgreSql\to_pgsql_table;
use function Flow\ETL\DSL\data_frame;

require __DIR__ . '/../vendor/autoload.php';

[, $directory, $job, $table] = $argv;
$dsn = "host={$directory} port=5432 user=flow dbname=postgres";

if ($job === 'load') {
    data_frame()
        ->read(from_csv("{$directory}/{$table}.csv"))
        ->write(to_pgsql_table(pgsql_client($dsn), $table))
        ->run();

    exit();
}

require 'Doctrine/DBAL/autoload.php';

[$reader, $driver] = explode(' on ', $job);
$dbal = static fn(): Connection => DriverManager::getConnection(
    $driver === 'pdo_sqlite'
        ? ['driver' => $driver, 'path' => "{$directory}/orders.sqlite"]
        : ['driver' => $driver, 'host' => $directory, 'port' => 5432, 'user' => 'flow', 'dbname' => 'postgres'],
);
$connection = $reader === 'from_pgsql_cursor' ? pgsql_client($dsn) : $dbal();
$source = match ($reader) {
    'from_pgsql_cursor' => from_pgsql_cursor($connection, "SELECT * FROM {$table}"),
    'from_dbal_query' => from_dbal_query($connection, "SELECT * FROM {$table}"),
    // Each page passes over all rows before it, so small ones would take minutes.
    'from_dbal_limit_offset' => from_dbal_limit_offset($connection, $table, 'id', page_size: 5000),
    'from_dbal_key_set_qb' => from_dbal_key_set_qb(
        $connection,
        $connection->createQueryBuilder()->select('*')->from($table),
        pagination_key_set(pagination_key_asc('id')),
    ),
};
$count = 0;

foreach (data_frame()->read($source)->get() as $rows) {
    $count += $rows->count();
}

// The kernel's figure includes the buffers of the drivers, which PHP's own does not.
$peak = [];
preg_match('/VmHWM:\s+(\d+) kB/', file_get_contents('/proc/self/status'), $peak);

echo json_encode(['rows' => $count, 'mib' => (int) $peak[1] / 1024]);
