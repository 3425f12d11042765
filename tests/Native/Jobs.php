<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Closure;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Column\RustBackend;
use Flow\ETL\Values\Rows;
use LogicException;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sum;
use function Flow\Types\DSL\type_string;

/** Scripts that need a process of their own. They print what they observe. */
final class Jobs
{
    public function __construct(
        private readonly string $folder,
    ) {}

    public function threadsByConfig(): void
    {
        $this->printThreads(config_builder()->threads(3));
    }

    public function threadsByDefault(): void
    {
        $this->printThreads(config_builder());
    }

    /** Prints whether the process grew by 40 MB, and then whether it gave three quarters of its growth back. */
    public function idleAfterSort(): void
    {
        $input = $this->input(60_000);
        $sorted = static fn() => data_frame(config_builder()->maxMemory('1G'))
            ->read(from_csv($input))
            ->withColumn('text', ref('id')->cast(type_string())->strPad(1000, 'x'))
            ->sortBy(ref('id')->desc());

        self::printGrowthAndRelease(static fn() => $sorted()->run());
        self::inFork(static fn() => self::printGrowthAndRelease(static function () use ($sorted): Rows {
            $kept = $sorted()->fetch();
            usleep(1_200_000);

            return $kept;
        }));
    }

    public function runAroundFork(): void
    {
        $input = $this->input(50_000);
        $total = fn(string $name): int => $this->totalThroughParquet($input, $name);
        echo $total('before'), ' ';

        self::inFork(static function () use ($total): void {
            echo $total('child'), ' ';
            self::inFork(static fn() => print "{$total('grandchild')} ");
        });

        echo $total('after');
    }

    public function readAcrossFork(): void
    {
        $input = $this->input(200_000);
        $batches = data_frame(config_builder()->threads(2)->morselRows(100))
            ->read(from_csv($input))
            ->write(to_parquet("{$this->folder}/out/f.parquet"))
            ->get();
        $batches->current();

        self::inFork(function () use ($batches, $input): void {
            try {
                iterator_count($batches);
            } catch (RuntimeException $failure) {
                echo $failure->getMessage(), "\n";
            }

            echo $this->totalThroughParquet($input, 'child'), "\n";
        });

        iterator_count($batches);
        echo data_frame()->read(from_parquet("{$this->folder}/out"))->count();
    }

    public function throwFromSignalHandler(): void
    {
        $this->onceStaged(static fn() => throw new LogicException('interrupted'));

        try {
            $this->longWrite();
        } catch (LogicException $failure) {
            echo $failure->getMessage(), ' ', $this->totalThroughParquet($this->input(3), 'next');
        }
    }

    public function exitFromSignalHandler(): void
    {
        $this->onceStaged(static fn() => exit('left'));
        $this->longWrite();
    }

    public function exceedTimeLimit(): void
    {
        $this->longWrite(static fn() => set_time_limit(1));
    }

    public function useAnotherVersion(): void
    {
        $source = file_get_contents(dirname(__DIR__, 2) . '/php/Flow/ETL/Values/Column/Extension.php');
        file_put_contents(
            "{$this->folder}/Extension.php",
            preg_replace('/PLAN_VERSION = \d+/', 'PLAN_VERSION = 0', $source),
        );
        require "{$this->folder}/Extension.php";
        set_error_handler(
            static fn(int $level, string $message): bool => (bool) print "warning {$level}: {$message}\n",
        );

        foreach ([2, 3] as $rows) {
            echo
                data_frame()
                    ->read(from_csv($this->input($rows)))
                    ->fetch()
                    ->count(),
                "\n"
            ;
        }

        foreach ([static fn() => new RustBackend(), static fn() => from_parquet('f.parquet')] as $needsExtension) {
            try {
                $needsExtension();
            } catch (RuntimeException $failure) {
                echo $failure->getMessage(), "\n";
            }
        }
    }

    private static function printGrowthAndRelease(Closure $work): void
    {
        $resident = static fn(): int => (int) explode(
            'RssAnon:',
            file_get_contents('/proc/' . getmypid() . '/status'),
        )[1];
        $before = $resident();
        $result = $work();
        $growth = $resident() - $before;
        unset($result);

        for ($waits = 0; $waits < 200 && ($resident() - $before) > ($growth / 4); $waits++) {
            usleep(100_000);
        }

        echo $growth > 40_000 ? 'grew ' : "grew by {$growth} kB ", $waits < 200 ? 'released ' : 'kept ';
    }

    private static function inFork(Closure $work): void
    {
        $child = pcntl_fork();
        $status = 0;

        if ($child === 0) {
            // Ends a child that waits for threads it does not have.
            pcntl_alarm(60);
            $work();
            exit();
        }

        pcntl_waitpid($child, $status);
        echo $status === 0 ? '' : "status {$status} ";
    }

    /** A file with the ids from 1. */
    private function input(int $rows): string
    {
        file_put_contents("{$this->folder}/{$rows}.csv", "id\n" . implode("\n", range(1, $rows)));

        return "{$this->folder}/{$rows}.csv";
    }

    /** Two billion rows through links to one file: minutes of work, were it not interrupted. */
    private function longWrite(?Closure $atStart = null): void
    {
        $input = $this->input(1_000_000);
        mkdir("{$this->folder}/in");

        for ($number = 0; $number < 2000; $number++) {
            link($input, "{$this->folder}/in/{$number}.csv");
        }

        $frame = data_frame(config_builder()->threads(2))
            ->read(from_csv("{$this->folder}/in", schema: schema(int_schema('id'))))
            ->filter(ref('id')->mod(1000)->equals(0))
            ->write(to_csv("{$this->folder}/out/copy.csv"))
            ->write(to_parquet("{$this->folder}/out/copy.parquet"));

        $atStart?->__invoke();
        $frame->run();
        echo 'finished';
    }

    private function onceStaged(Closure $action): void
    {
        pcntl_async_signals(true);
        pcntl_signal(SIGALRM, fn() => glob("{$this->folder}/out/.flow-tmp-*/*") === [] ? pcntl_alarm(1) : $action());
        pcntl_alarm(1);
    }

    /** After a small run, after a large one, and after a second large one. */
    private function printThreads(ConfigBuilder $config): void
    {
        $before = count(scandir('/proc/self/task'));
        $started = [];

        foreach ([3, 600_000, 600_000] as $rows) {
            data_frame($config)
                ->read(from_csv($this->input($rows)))
                ->aggregate([sum('id')])
                ->fetch();
            $started[] = count(scandir('/proc/self/task')) - $before;
        }

        echo implode(' ', [$before - 2, ...$started]);
    }

    private function totalThroughParquet(string $input, string $name): int
    {
        $flow = data_frame(config_builder()->threads(2)->morselRows(1000));
        $flow->read(from_csv($input))->write(to_parquet("{$this->folder}/{$name}.parquet"))->run();

        return $flow
            ->read(from_parquet("{$this->folder}/{$name}.parquet"))
            ->aggregate([sum('id')])
            ->fetch()
            ->values(0)['id_sum'];
    }
}
