<?php

declare(strict_types=1);

// The jobs of limits.php that stream more than memory_limit could hold. Each returns whether its result was right.

use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\DSL\call;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_cache;
use function Flow\ETL\DSL\ref;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;
use function Flow\Types\DSL\type_integer;

$directory = sys_get_temp_dir() . '/flow-streaming-' . bin2hex(random_bytes(6));
mkdir($directory);
register_shutdown_function(
    static fn(): bool => array_map(unlink(...), glob("{$directory}/*")) !== null && rmdir($directory),
);

$streaming = static fn(): Flow => data_frame(config_builder()->cacheDir($directory));

// Rows of an id and other columns that all hold one text.
$records = static function (int $rows, int $columns, int $bytes): Generator {
    $names = array_map(static fn(int $number): string => "c{$number}", range(2, $columns));

    for ($id = 0; $id < $rows; $id++) {
        yield ['id' => $id] + array_fill_keys($names, str_pad("v{$id}", $bytes, 'x'));
    }
};

$csv = static function (int $rows, int $columns, int $bytes) use ($directory, $records, $streaming): DataFrame {
    $file = fopen("{$directory}/in.csv", 'w');

    foreach ($records($rows, $columns, $bytes) as $id => $record) {
        fwrite($file, ($id === 0 ? implode(',', array_keys($record)) . "\n" : '') . implode(',', $record) . "\n");
    }

    fclose($file);

    return $streaming()->read(from_csv("{$directory}/in.csv"));
};

$gives = static function (int $rows, int $columns, DataFrame $frame): bool {
    $next = 0;

    foreach ($frame->getEachAsArray() as $row) {
        if ($row['id'] !== $next++ || count($row) !== $columns) {
            return false;
        }
    }

    return $next === $rows;
};

$copied = static function (DataFrame $frame) use ($directory): bool {
    $frame->write(to_csv("{$directory}/out.csv"))->run();

    return hash_file('xxh3', "{$directory}/out.csv") === hash_file('xxh3', "{$directory}/in.csv");
};

$throughAll = static function (int $rows, int $columns, int $bytes) use (
    $directory,
    $records,
    $streaming,
    $gives,
): bool {
    $streaming()
        ->read(from_array($records($rows, $columns, $bytes)))
        ->write(to_json("{$directory}/a.json"))
        ->run();
    $streaming()->read(from_json("{$directory}/a.json"))->write(to_json_lines("{$directory}/a.jsonl"))->run();
    $streaming()->read(from_json_lines("{$directory}/a.jsonl"))->write(to_floe("{$directory}/a.floe"))->run();
    $streaming()->read(from_floe("{$directory}/a.floe"))->cache('a')->run();

    return $gives($rows, $columns, $streaming()->read(from_cache('a')));
};

// A line is read, or refused with an exception.
$survives = static function (string $name, int $mebibytes) use ($directory, $streaming): bool {
    $file = fopen((str_ends_with($name, '.gz') ? 'compress.zlib://' : '') . "{$directory}/{$name}", 'w');
    fwrite($file, "id,text\n0,a\n1,");
    array_map(static fn(): int => fwrite($file, str_repeat('x', 1 << 20)), range(1, $mebibytes));
    fclose($file);

    try {
        return iterator_count($streaming()->read(from_csv("{$directory}/{$name}"))->getEachAsArray()) === 2;
    } catch (CorruptedRecordException $refusal) {
        return str_contains($refusal->getMessage(), 'line 3: the record is longer');
    }
};

return [
    'A CSV of 1,500 columns streams through getEachAsArray()' => [
        15.0,
        static fn(): bool => $gives(2000, 1500, $csv(2000, 1500, 5)),
    ],
    'A CSV of 1,000 columns passes a PHP step' => [
        15.0,
        static fn(): bool => $gives(
            3000,
            1000,
            $csv(3000, 1000, 5)->withColumn('id', call(intval(...), type_integer(), [ref('id')])),
        ),
    ],
    'A CSV of 5,000 columns is copied' => [15.0, static fn(): bool => $copied($csv(400, 5000, 5))],
    'A CSV of 3,000 cells of 50 KB is copied' => [15.0, static fn(): bool => $copied($csv(3000, 2, 50_000))],
    '5,000 columns pass a generator, JSON, JSON lines, Floe and the cache' => [
        60.0,
        static fn(): bool => $throughAll(300, 5000, 5),
    ],
    '3,000 cells of 50 KB pass the same' => [60.0, static fn(): bool => $throughAll(3000, 2, 50_000)],
    'A cell of 40 MB is read or refused' => [5.0, static fn(): bool => $survives('a.csv', 40)],
    'A line of 100 MB in a .gz is refused' => [5.0, static fn(): bool => $survives('a.csv.gz', 100)],
];
