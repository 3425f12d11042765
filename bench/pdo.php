<?php

declare(strict_types=1);

// Loads a CSV file into an empty table for pdo.py, and prints the seconds, the peak memory and a hash of the table.

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\PDO\to_pdo;
use function Flow\ETL\DSL\data_frame;

require __DIR__ . '/../vendor/autoload.php';

const ROWS_IN_A_STATEMENT = 1000;

/** @return Generator<int, list<mixed>> */
function parsed(string $path): Generator
{
    $file = fopen($path, 'rb');
    fgets($file);

    while (($row = fgetcsv($file, escape: '')) !== false) {
        $row[4] = $row[4] === 'true' ? 1 : 0;
        $row[5] = strtr(substr($row[5], 0, 19), 'T', ' ');
        $row[6] = $row[6] === '' ? null : $row[6];

        yield $row;
    }
}

/** One transaction, and one prepared statement of many rows. */
function insert_by_hand(PDO $pdo, iterable $rows): void
{
    $prepare = static fn(int $count): PDOStatement => $pdo->prepare(
        'INSERT INTO orders VALUES ' . implode(', ', array_fill(0, $count, '(?, ?, ?, ?, ?, ?, ?)')),
    );
    $pdo->beginTransaction();
    [$full, $values, $count] = [$prepare(ROWS_IN_A_STATEMENT), [], 0];

    foreach ($rows as $row) {
        array_push($values, ...$row);

        if (++$count === ROWS_IN_A_STATEMENT) {
            $full->execute($values);
            [$values, $count] = [[], 0];
        }
    }

    if ($count > 0) {
        $prepare($count)->execute($values);
    }

    unset($full);
    $pdo->commit();
}

[, $dsn, $user, $path, $job] = $argv;
$pdo = new PDO($dsn, $user);
$driver = $pdo->getAttribute(PDO::ATTR_DRIVER_NAME);
$pdo->exec('DROP TABLE IF EXISTS orders');
$pdo->exec(
    'CREATE TABLE orders (id BIGINT PRIMARY KEY, customer TEXT, amount DOUBLE PRECISION, quantity BIGINT, paid BOOLEAN, ordered '
    . ($driver === 'pgsql' ? 'TIMESTAMP' : 'DATETIME')
    . ', note TEXT)',
);
$held = $job === 'held' ? iterator_to_array(parsed($path)) : null;
$start = hrtime(true);

$job === 'flow'
    ? data_frame()->read(from_csv($path))->write(to_pdo($pdo, 'orders'))->run()
    : insert_by_hand($pdo, $held ?? parsed($path));

$seconds = (hrtime(true) - $start) / 1e9;

// The kernel's figure includes the buffers of the drivers, which PHP's own does not.
$peak = [];
preg_match('/VmHWM:\s+(\d+) kB/', file_get_contents('/proc/self/status'), $peak);
[$hash, $count] = [hash_init('xxh128'), 0];

foreach ($pdo->query('SELECT * FROM orders ORDER BY id', PDO::FETCH_NUM) as $row) {
    hash_update($hash, serialize($row));
    $count++;
}

echo
    json_encode(['seconds' => $seconds, 'mib' => (int) $peak[1] / 1024, 'rows' => $count, 'hash' => hash_final($hash)])
;
