<?php

declare(strict_types=1);

namespace Flow\Tests\Objects;

use Flow\ETL\API\DataFrame;
use Flow\Tests\Support\Php;
use RuntimeException;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\Filesystem\DSL\native_local_filesystem;
use function Flow\Filesystem\DSL\path;

/** What a child process or a web worker is asked to do. Its environment leads to the store. */
final readonly class Jobs
{
    public function __construct(
        private string $root,
    ) {}

    public function roundTrip(string $name = 'f'): void
    {
        $loader = to_parquet("{$this->root}/{$name}.parquet")->saveMode(overwrite());
        self::read(from_array([['id' => 1], ['id' => 2]]))
            ->write($loader)
            ->run();
        echo
            self::read(from_parquet("{$this->root}/{$name}.parquet"))
                ->aggregate(sum('id'))
                ->fetch()
                ->values(0)['id_sum']
        ;
    }

    public function usage(): void
    {
        $names = array_map(file_get_contents(...), glob('/proc/self/task/*/comm'));
        echo json_encode([getmypid(), count(preg_grep('~flow-network~', $names))]);
    }

    public function localRun(): void
    {
        $this->roundTrip();
        from_csv('s3://lake/never-read.csv');
        $this->usage();
    }

    /** Parent and child go on with a frame that was made, and run, before the fork. */
    public function fork(): void
    {
        $this->roundTrip();
        $frame = self::read(from_parquet("{$this->root}/f.parquet"));
        $frame->count();
        $child = pcntl_fork();

        if ($child !== 0) {
            pcntl_waitpid($child, $status);
            echo " status {$status}";
        }

        echo ' ', $frame->count(), ' ';
        $this->roundTrip("of-{$child}");
    }

    public function interrupted(string $job): void
    {
        pcntl_async_signals(true);
        pcntl_signal(SIGINT, static fn() => throw new RuntimeException('interrupted'));

        try {
            $this->{$job}();
        } catch (RuntimeException $failure) {
            echo $failure->getMessage();
        }
    }

    public function scan(): void
    {
        self::read(from_parquet("{$this->root}/in.parquet")->withSchema(schema(int_schema('id'))))->fetch();
    }

    /** A small partition, and one that goes in parts. */
    public function upload(string $mode = 'exception_if_exists'): void
    {
        $rows = [['text' => 'x', 'k' => 'a'], ...array_fill(0, 900, ['text' => str_repeat('y', 10_000), 'k' => 'b'])];
        self::read(from_array($rows))
            ->write(to_csv("{$this->root}/f.csv")->partitionBy('k')->saveMode(("Flow\\ETL\\DSL\\{$mode}")()))
            ->run();
    }

    /** Prints by how many MiB the peak of the process grows while 120 MiB go up and come down. */
    public function large(): void
    {
        $peak = static fn(): int => getrusage()['ru_maxrss'] >> 10;
        $this->roundTrip();
        [$before, $row] = [$peak(), ['text' => str_repeat('y', 10_000)]];
        $rows = static function () use ($row): iterable {
            for ($count = 0; $count < 12_000; $count++) {
                yield $row;
            }
        };
        $frame = data_frame(config_builder()->backend(Php::backend())->maxMemory('24M'));
        $frame
            ->read(from_array($rows(), schema(str_schema('text'))))
            ->write(to_csv("{$this->root}/large.csv"))
            ->run();
        $size = native_local_filesystem()->status(path("{$this->root}/large.csv"))->size;
        $count = data_frame(config_builder()->backend(Php::backend())->maxMemory('24M'))
            ->read(from_csv("{$this->root}/large.csv"))
            ->count();
        echo " {$size} {$count} ", $peak() - $before;
    }

    private static function read(object $source): DataFrame
    {
        return data_frame(config_builder()->backend(Php::backend()))->read($source);
    }
}
