<?php

declare(strict_types=1);

namespace Flow\Tests\Hosts;

use DateTimeImmutable;
use Flow\ETL\API\DataFrame;
use Flow\Tests\Support\Confined;
use LogicException;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\call;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sum;
use function Flow\Types\DSL\type_integer;

/** Runs that something cuts into. Each reads the ids in the folder `in`, and writes to `out`. */
final class InterruptionJobs
{
    public static function interrupt(string $folder, string $stage): void
    {
        pcntl_async_signals(true);
        pcntl_signal(SIGINT, static fn() => throw new LogicException('interrupted'));
        $pipes = [];
        $sender = proc_open('sleep 1; kill -INT ' . getmypid(), [], $pipes);

        try {
            self::through($folder, $stage)->run();
        } catch (LogicException $interruption) {
            echo $interruption->getMessage();
        }

        proc_close($sender);
    }

    public static function run(string $folder, string $stage): void
    {
        self::through($folder, $stage)->run();
    }

    public static function fetchAll(string $folder, string $method): void
    {
        $rows = self::writing($folder)
            ->withColumn('text', ref('id')->cast('string'))
            ->withColumn('moment', lit(new DateTimeImmutable('2024-01-02 UTC')))
            ->fetch();

        echo \count($method === 'toArray' ? $rows->toArray() : $rows->reduceToArray($method));
    }

    public static function callBack(string $folder, string $action): void
    {
        $total = static fn(): int => self::read($folder)
            ->aggregate([sum('id')])
            ->fetch()
            ->values(0)['id_sum'];
        $callback = static fn(int $id): int => (
            $id !== 30_000
                ? 0
                : match ($action) {
                    'throw' => throw new LogicException('thrown'),
                    'exit' => exit('left'),
                    'run' => $total(),
                }
        );

        try {
            $frame = self::writing($folder)->withColumn('inner', call($callback, type_integer(), [ref('id')]));
            echo
                $frame
                    ->aggregate([sum('inner')])
                    ->fetch()
                    ->values(0)['inner_sum']
            ;
        } catch (LogicException $failure) {
            echo $failure->getMessage(), ' ', $total();
        }
    }

    private static function read(string $folder): DataFrame
    {
        return Confined::flow(config_builder()->maxMemory('64M'))->read(from_csv(
            "{$folder}/in",
            schema: schema(int_schema('id')),
        ));
    }

    private static function through(string $folder, string $stage): DataFrame
    {
        return match ($stage) {
            'sort' => self::writing($folder)->sortBy([ref('id')->desc()]),
            'group' => self::writing($folder)->groupBy(['id'])->aggregate(count()),
        };
    }

    private static function writing(string $folder): DataFrame
    {
        return self::read($folder)->write(to_csv("{$folder}/out/copy.csv"));
    }
}
