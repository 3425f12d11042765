<?php

declare(strict_types=1);

// The jobs of limits.php that are held to a peak of memory under a budget of 32M. Each returns whether its
// result was right, or null if it needs the extension.

use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\collect;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\match_cases;
use function Flow\ETL\DSL\match_condition;
use function Flow\ETL\DSL\memory_sort;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sort_by;
use function Flow\ETL\DSL\string_agg;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_transformation;

$scratch = static function (string $extension): string {
    $path = sys_get_temp_dir() . '/flow-limits-' . bin2hex(random_bytes(6)) . ".{$extension}";
    register_shutdown_function(static fn(): bool => is_file($path) && unlink($path));

    return $path;
};

$flow = static fn(): Flow => data_frame(config_builder()->maxMemory('32M')->threads(2));

// Rows of an id, its last digit, its last three digits and a text of 64 bytes.
$rows = static function (int $count) use ($flow, $scratch): DataFrame {
    $file = new SplFileObject($scratch('csv'), 'w');
    $file->fwrite("id,digit,group,text\n");

    for ($id = 0; $id < $count; $id++) {
        $file->fwrite(sprintf("%d,%d,%d,x%s\n", $id, $id % 10, $id % 1000, substr(hash('sha256', "{$id}"), 1)));
    }

    return $flow()->read(from_csv($file->getPathname()));
};

$texts = static fn(): DataFrame => $flow()->read(from_array(array_map(
    static fn(int $digit): array => ['digit' => $digit, 'long' => str_repeat(chr(97 + $digit), 20_000)],
    range(0, 9),
)));
$repeating = static fn(int $count): DataFrame => $rows($count)
    ->join($texts(), join_on(['digit' => 'digit']))
    ->select('long');

// Whether the column alone is written with so many bytes, besides the header.
$writes = static function (DataFrame $frame, int $bytes) use ($scratch): bool {
    $path = $scratch('csv');
    $frame->select('long')->write(to_csv($path))->run();

    return filesize($path) === (strlen("long\n") + $bytes);
};
$total = static fn(DataFrame $frame, $value): int => (int) $frame
    ->withColumn('value', $value)
    ->aggregate(sum(ref('value')))
    ->fetch()
    ->reduceToArray('value_sum')[0];

return [
    '100,000 rows that repeat a 20 KB text, to CSV' => static fn(): bool => $writes(
        $repeating(100_000),
        100_000 * 20_001,
    ),
    '20,000 such rows to JSON lines' => static function () use ($repeating, $scratch): bool {
        $repeating(20_000)->write(to_json_lines($path = $scratch('jsonl')))->run();

        return filesize($path) === (20_000 * 20_012);
    },
    '20,000 such rows to Parquet, and from there to CSV' => static function () use (
        $flow,
        $repeating,
        $scratch,
        $writes,
    ): ?bool {
        if (!extension_loaded('flow_php')) {
            return null;
        }

        $repeating(20_000)->write(to_parquet($path = $scratch('parquet')))->run();

        return $writes($flow()->read(from_parquet($path)), 20_000 * 20_001);
    },
    '20,000 such rows, sorted' => static fn(): bool => $writes($repeating(20_000)->sortBy('long'), 20_000 * 20_001),
    'A cross join of 2,000 rows with ten such texts' => static fn(): bool => $writes(
        $rows(2000)->select('id')->crossJoin($texts()),
        20_000 * 20_001,
    ),
    'A literal of 20 KB on 20,000 rows' => static fn(): bool => $writes(
        $rows(20_000)->withColumn('long', lit(str_repeat('a', 20_000))),
        20_000 * 20_001,
    ),
    'repeat(300) on 20,000 rows' => static fn(): bool => $writes(
        $rows(20_000)->withColumn('long', ref('text')->repeat(300)),
        20_000 * 19_201,
    ),
    'strPad(20000) on 20,000 rows' => static fn(): bool => $writes(
        $rows(20_000)->withColumn('long', ref('text')->strPad(20_000, 'a')),
        20_000 * 20_001,
    ),
    'match_cases() with 1,000 cases on 50,000 rows' => static fn(): bool => (
        $total(
            $rows(50_000),
            match_cases(array_map(
                static fn(int $group) => match_condition(ref('group')->equals($group), lit("case {$group}")),
                range(0, 999),
            ))->size(),
        )
        === (50 * 7890)
    ),
    'expand() of a literal list of 200 on 200,000 rows' => static fn(): bool => (
        $total($rows(200_000)->withColumn('item', lit(range(1, 200))->expand()), ref('item')) === (200_000 * 20_100)
    ),
    'collect() of 1,000 groups of 64 KB' => static fn(): bool => (
        $total($rows(1_000_000)->groupBy('group')->aggregate(collect(ref('text')->as('all'))), ref('all')->size())
        === 1_000_000
    ),
    'string_agg() of the same' => static fn(): bool => (
        $total(
            $rows(1_000_000)->groupBy('group')->aggregate(string_agg(ref('text')->as('all'), '')),
            ref('all')->size(),
        ) === 64_000_000
    ),
    'Twelve joins, each with a sorted side of 40,000 rows' => static function () use ($rows): bool {
        $side = $rows(40_000)->select('id', 'text');
        $frame = $side;

        for ($join = 1; $join <= 12; $join++) {
            $frame = $frame->join($side->sortBy('text')->rename('text', "text{$join}"), join_on(['id' => 'id']));
        }

        return iterator_count($frame->getEachAsArray()) === 40_000;
    },
    'Eight branches that each sort 200,000 rows' => static function () use ($rows, $scratch): bool {
        $frame = $rows(200_000);
        $paths = array_map(static fn(): string => $scratch('csv'), range(1, 8));

        foreach ($paths as $path) {
            $frame = $frame->write(to_transformation(sort_by('text'), to_csv($path)));
        }

        $frame->run();

        return count(array_unique(array_map(filesize(...), $paths))) === 1 && filesize($paths[0]) > (200_000 * 64);
    },
    // Not its peak, but what the process holds after a pause.
    'A worker is down to 80 MB within 2 s of a sort in memory' => static function () use ($rows): ?bool {
        if (!extension_loaded('flow_php')) {
            return null;
        }

        $isRight = iterator_count($rows(300_000)->sortBy('text', memory_sort())->get()) === 300;
        sleep(2);
        preg_match('/VmRSS:\s*(\d+)/', file_get_contents('/proc/self/status'), $resident);

        return $isRight && (int) $resident[1] < (80 * 1024);
    },
];
