<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\Values\Column\RustBackend;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;

/** The engine as a guest in a PHP process: its threads, forks, signals and limits. */
final class ProcessTest extends NativeTestCase
{
    /** One more thread waits to give memory back. */
    public function test_workers_start_with_the_first_large_run_and_stay(): void
    {
        self::requireProc();

        self::assertSame('1 0 4 4', $this->inChild('threadsByConfig'));
        self::assertSame('1 0 4 4', $this->inChild('threadsByConfig', ['FLOW_THREADS' => '5']));
        self::assertSame('1 0 6 6', $this->inChild('threadsByDefault', ['FLOW_THREADS' => '5']));
    }

    public function test_idle_process_gives_back_the_memory_of_a_run_and_of_a_result_that_it_kept(): void
    {
        self::requireProc();
        self::requirePcntl();

        foreach (['1', '2'] as $threads) {
            self::assertSame('grew released grew released', $this->inChild('idleAfterSort', [
                'FLOW_THREADS' => $threads,
            ]));
        }
    }

    public function test_runs_work_on_both_sides_of_a_fork(): void
    {
        self::requirePcntl();

        self::assertSame('1250025000 1250025000 1250025000 1250025000', $this->inChild('runAroundFork'));
    }

    public function test_run_begun_before_a_fork_fails_in_the_child_and_ends_in_the_parent(): void
    {
        self::requirePcntl();

        self::assertSame(
            "A run cannot go on in a forked process. Start the run after the fork.\n20000100000\n200000",
            $this->inChild('readAcrossFork'),
        );
    }

    public function test_signal_handler_that_throws_stops_a_run_and_the_next_one_works(): void
    {
        self::requirePcntl();

        self::assertSame('interrupted 6', $this->inChild('throwFromSignalHandler'));
        self::assertDirectoryDoesNotExist($this->path('out'));
    }

    public function test_signal_handler_that_exits_leaves_nothing(): void
    {
        self::requirePcntl();

        self::assertSame('left', $this->inChild('exitFromSignalHandler'));
        self::assertDirectoryDoesNotExist($this->path('out'));
    }

    public function test_time_limit_stops_a_run_and_leaves_nothing(): void
    {
        self::assertMatchesRegularExpression(
            '/^Fatal error: Maximum execution time of 1 second exceeded[^\n]*$/',
            $this->inChild('exceedTimeLimit'),
        );
        self::assertDirectoryDoesNotExist($this->path('out'));
    }

    public function test_abandoned_generator_leaves_no_file_and_no_descriptor(): void
    {
        self::requireProc();
        $input = $this->file('in.csv', "id,key\n" . str_repeat("1,a\n2,b\n", 100_000));
        $descriptors = count(scandir('/proc/self/fd'));
        $batches = data_frame(
            config_builder()->backend(new RustBackend())->threads(4)->morselRows(100)->maxMemory('64K'),
        )
            ->read(from_csv($input))
            ->write(to_csv($this->path('out/csv/f.csv'))->partitionBy('key'))
            ->write(to_parquet($this->path('out/parquet/f.parquet'))->partitionBy('key'))
            ->get();

        for ($taken = 0; $taken < 20; $taken++) {
            $batches->next();
        }

        self::assertDirectoryExists($this->path('out/parquet'));
        unset($batches);

        self::assertDirectoryDoesNotExist($this->path('out'));
        self::assertCount($descriptors, scandir('/proc/self/fd'));
    }

    public function test_another_version_of_the_extension_warns_once_and_is_not_used(): void
    {
        self::assertStringMatchesFormat(<<<'OUTPUT'
            warning 512: Flow Native runs in plain PHP, because %s does not match the library (0).%s
            2
            3
            %s needs the native engine, but %s does not match the library (0).%s
            Reading Parquet needs the native engine, but %s does not match the library (0).%s
            OUTPUT, $this->inChild('useAnotherVersion'));
    }

    private static function requirePcntl(): void
    {
        if (!function_exists('pcntl_fork')) {
            self::markTestSkipped('Needs the pcntl extension.');
        }
    }

    private static function requireProc(): void
    {
        if (!is_dir('/proc/self/task')) {
            self::markTestSkipped('Needs /proc.');
        }
    }
}
