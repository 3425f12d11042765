<?php

declare(strict_types=1);

// limits.php JOB: does one job at the edge of what a frame is expected to hold, and prints its CPU seconds and peak
// memory as JSON. With no argument it prints each job's name and the seconds that it may take, or null if it is
// held to a peak of memory.

use Flow\ETL\API\DataFrame;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ref;

require __DIR__ . '/../vendor/autoload.php';

$columns = static fn(int $count): array => array_map(static fn(int $number): string => "c{$number}", range(1, $count));
$wide = static fn(array $names): DataFrame => data_frame()->read(from_array([array_fill_keys($names, ' a ')]));

$chain = static function (int $length, Closure $step): DataFrame {
    $frame = data_frame()->read(from_array([['c0' => 0]]));

    for ($number = 1; $number <= $length; $number++) {
        $frame = $step($frame, $number);
    }

    return $frame;
};

$isIn = static function (Closure $value): bool {
    $rows = array_map(static fn(int $number): array => ['key' => $value($number)], range(199_996, 200_005));

    return (
        data_frame()->read(from_array($rows))->filter(ref('key')->isIn(array_map($value, range(1, 200_000))))->count()
        === 5
    );
};

// Each job returns whether its result was right.
$jobs = [
    'withColumns() on 4,000 columns' => [
        2.0,
        static function () use ($columns, $wide): bool {
            $names = $columns(4000);
            $trimmed = array_combine($names, array_map(static fn(string $name) => ref($name)->trim(), $names));

            return $wide($names)->withColumns($trimmed)->fetch()->toArray() === [array_fill_keys($names, 'a')];
        },
    ],
    'rename() of 4,000 columns' => [
        2.0,
        static function () use ($columns, $wide): bool {
            $names = $columns(4000);
            $frame = array_reduce(
                $names,
                static fn(DataFrame $frame, string $name) => $frame->rename($name, strtoupper($name)),
                $wide($names),
            );

            return $frame->fetch()->schema()->names() === array_map(strtoupper(...), $names);
        },
    ],
    '20,000 withColumn() on one column' => [
        4.0,
        static fn(): bool => (
            $chain(20_000, static fn(DataFrame $frame) => $frame->withColumn('c0', ref('c0')->plus(1)))
                ->fetch()
                ->toArray() === [['c0' => 20_000]]
        ),
    ],
    '20,000 withColumn(), each a new column' => [
        4.0,
        static fn(): bool => (
            $chain(20_000, static fn(DataFrame $frame, int $number) => $frame->withColumn(
                "c{$number}",
                ref('c' . ($number - 1))->plus(1),
            ))
                ->fetch()
                ->reduceToArray('c20000') === [20_000]
        ),
    ],
    'isIn() of 200,000 integers' => [1.0, static fn(): bool => $isIn(static fn(int $number): int => $number)],
    'isIn() of 200,000 floats' => [1.0, static fn(): bool => $isIn(static fn(int $number): float => $number / 7.0)],
    'isIn() of 200,000 texts' => [1.0, static fn(): bool => $isIn(static fn(int $number): string => "key-{$number}")],
];

// In a scope of its own, which keeps the variables of that file apart from these.
$jobs += (static fn(): array => require __DIR__ . '/limits_streaming.php')();
$jobs += array_map(static fn(Closure $job): array => [
    null,
    $job,
], (static fn(): array => require __DIR__ . '/limits_memory.php')());

if ($argc < 2) {
    exit(json_encode(array_map(static fn(array $job): ?float => $job[0], $jobs)));
}

$cpu = static function (): float {
    $usage = getrusage();

    return (
        $usage['ru_utime.tv_sec']
        + $usage['ru_stime.tv_sec']
        + (($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']) / 1e6)
    );
};

$start = $cpu();
$isRight = $jobs[$argv[1]][1]();

echo json_encode(['right' => $isRight, 'seconds' => $cpu() - $start, 'peak' => getrusage()['ru_maxrss'] * 1024]);
