<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster;

use Closure;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\ClusterException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\Native\ParquetExtractor;
use Flow\Parquet\ParquetFile\Compressions;
use Flow\Tests\Cluster\Support\EveryType;
use Flow\Tests\Cluster\Support\FilesTestCase;
use Flow\Tests\Parity\Plain;
use PHPUnit\Framework\Attributes\Group;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;

final class ParquetWriteTest extends FilesTestCase
{
    public function test_partitions_have_the_names_rows_and_types_of_a_local_write(): void
    {
        $this->assertSameFiles($this->everyType(), static fn(string $root) => to_parquet("{$root}/rows.parquet")
            ->partitionBy('name'));
    }

    public function test_numbered_files_of_a_partition_keep_the_order_of_a_sort(): void
    {
        $numbers = $this->numbers();

        $this->assertSameFiles(
            static fn(Flow $flow) => $numbers($flow)->withColumn('same', lit('x'))->sortBy(ref('n')->desc()),
            static fn(string $root) => to_parquet("{$root}/rows-{part}.parquet")
                ->partitionBy(['same', 'p'])
                ->withMaxRowsPerFile(400),
        );
    }

    public function test_failed_job_leaves_the_old_data_and_no_staging(): void
    {
        $numbers = $this->numbers();
        $loader = to_parquet($this->path('out/rows.parquet'))->partitionBy('p')->saveMode(SaveMode::Replace);
        $numbers(self::flow())->write($loader)->run();
        $before = $this->contents('out');
        $frame = $numbers(data_frame(self::shuffling()))
            ->withColumn('n', lit(1)->divide(ref('n')->minus(2000)))
            ->write($loader);

        self::assertNothingIsLocal($frame, Trigger::run);
        self::assertFails(EvaluationException::class, 'zero', $frame->run(...));
        self::assertSame($before, $this->contents('out'));
    }

    public function test_directory_that_the_cluster_does_not_share_is_an_error(): void
    {
        if (!is_dir('/proc/self/fd')) {
            self::markTestSkipped('Needs a path that is another directory for each process.');
        }

        $frame = $this->numbers()(data_frame(self::shuffling()));
        $before = getcwd();
        chdir($this->path());

        try {
            $frame = $frame->write(to_parquet('/proc/self/cwd/unshared/rows.parquet')->partitionBy('p'));
            self::assertFails(ClusterException::class, 'must share the directory', $frame->run(...));
        } finally {
            chdir($before);
        }

        self::assertDirectoryDoesNotExist($this->path('unshared'));
    }

    /** @group long */
    #[Group('long')]
    public function test_every_type_of_key_is_spelled_as_locally(): void
    {
        foreach ([
            ['id',   'flag', 'price'],
            ['wide', 'day',  'at'],
        ] as $keys) {
            $this->assertSameFiles($this->everyType(), static fn(string $root) => to_parquet(
                "{$root}/{$keys[0]} %41 [é]/rows.parquet",
            )
                ->partitionBy($keys, writeColumns: true));
        }
    }

    /** @group long */
    #[Group('long')]
    public function test_save_modes_keep_their_meaning(): void
    {
        $numbers = $this->numbers();

        foreach ([SaveMode::Append, SaveMode::Overwrite, SaveMode::Replace, SaveMode::Ignore] as $mode) {
            foreach ([['p'], []] as $keys) {
                $loader = static fn(string $root) => to_parquet(
                    "{$root}/{$mode->name}" . count($keys) . '/rows.parquet',
                )
                    ->partitionBy($keys)
                    ->saveMode($mode);

                foreach (['local', 'cluster'] as $root) {
                    $numbers(self::flow())
                        ->filter(ref('p')->lessThan(2))
                        ->limit(9)
                        ->write($loader($this->path($root)))
                        ->run();
                }

                $this->assertSameFiles(
                    static fn(Flow $flow) => $numbers($flow)->filter(ref('p')->greaterThan(0)),
                    $loader,
                );
            }
        }

        $before = $this->contents('cluster');
        $frame = $numbers(data_frame(self::shuffling()))
            ->write(to_parquet($this->path('cluster/Ignore1/rows.parquet'))->partitionBy('p'));

        self::assertFails(WriteException::class, 'exists', $frame->run(...));
        self::assertSame($before, $this->contents('cluster'));
    }

    /** @group long */
    #[Group('long')]
    public function test_no_rows_give_a_file_only_without_partitions(): void
    {
        $source = $this->everyType();

        foreach ([['name'], []] as $keys) {
            $this->assertSameFiles(
                static fn(Flow $flow) => $source($flow)->filter(ref('id')->greaterThan(0)),
                static fn(string $root) => to_parquet("{$root}/" . count($keys) . '/rows.parquet')->partitionBy($keys),
            );
        }

        self::assertFileExists($this->path('cluster/0/rows.parquet'));
    }

    /** @group long */
    #[Group('long')]
    public function test_codec_is_the_one_asked_for_and_no_timestamp_is_int96(): void
    {
        foreach ([
            Compressions::ZSTD,
            Compressions::GZIP,
            Compressions::LZ4_RAW,
            Compressions::UNCOMPRESSED,
        ] as $codec) {
            $this->assertSameFiles($this->everyType(), static fn(string $root) => to_parquet(
                "{$root}/{$codec->name}.parquet",
            )
                ->withCompressions($codec));
            $layout = ParquetExtractor::inspect($this->path("cluster/{$codec->name}.parquet"), false);

            self::assertStringContainsString("\"{$codec->name}\"", $layout);
            self::assertStringContainsString('parquet-mr', $layout);
            self::assertStringNotContainsString('INT96', $layout);
        }
    }

    /** @group long */
    #[Group('long')]
    public function test_order_holds_in_numbered_files_of_many_tasks_and_when_spark_adapts_its_plan(): void
    {
        $numbers = $this->numbers(200_000);
        $configs = ['fixed' => self::shuffling(), 'adaptive' => self::config()->cluster(self::cluster())];
        $read = static fn(string $root): array => self::flow()->read(from_parquet($root))->fetch()->reduceToArray('n');

        foreach ($configs as $name => $config) {
            $numbers(data_frame($config))->write(to_parquet($this->path("{$name}/{part}.parquet")))->run();
            self::assertTrue(range(1, 200_000) === $read($this->path($name)), $name);

            $this->assertSameFiles(
                static fn(Flow $flow) => $numbers($flow)
                    ->withColumn('p', ref('p')->cast('string'))
                    ->sortBy(ref('n')->desc())
                    ->limit(3000),
                static fn(string $root) => to_parquet("{$root}/{$name}/rows.parquet")->partitionBy('p'),
                $config,
            );
        }

        self::assertGreaterThan(1, count(glob($this->path('fixed/*'))));
    }

    /** @return Closure(Flow): DataFrame */
    private function everyType(): Closure
    {
        return $this->stored(self::flow()->read(EveryType::source()), 7);
    }

    /** @return Closure(Flow): DataFrame */
    private function numbers(int $count = 3000): Closure
    {
        return $this->stored(
            self::flow()
                ->read(from_sequence_number('n', 1, $count))
                ->withColumn('p', ref('n')->mod(3)),
            intdiv($count, 4) + 1,
        );
    }

    private function stored(DataFrame $frame, int $rowsPerFile): Closure
    {
        $frame->write(
            to_parquet($this->path('in/{part}.parquet'))->withMaxRowsPerFile($rowsPerFile)->saveMode(SaveMode::Replace),
        )->run();

        return fn(Flow $flow): DataFrame => $flow->read(from_parquet($this->path('in')));
    }

    private function assertSameFiles(Closure $make, Closure $loader, ?ConfigBuilder $config = null): void
    {
        $make(self::flow())->write($loader($this->path('local')))->run();
        $frame = $make(data_frame($config ?? self::shuffling()))->write($loader($this->path('cluster')));
        self::assertNothingIsLocal($frame, Trigger::run);
        $frame->run();

        self::assertSame($this->contents('local'), $this->contents('cluster'));
    }

    /** Everything below the directory, hidden or not, with the schema and the rows of each file. */
    private function contents(string $name): array
    {
        [$root, $contents] = [$this->path($name), []];
        $entries = is_dir($root)
            ? new RecursiveIteratorIterator(
                new RecursiveDirectoryIterator($root, RecursiveDirectoryIterator::SKIP_DOTS),
                RecursiveIteratorIterator::SELF_FIRST,
            )
            : [];

        foreach ($entries as $path => $entry) {
            $rows = $entry->isFile() && copy($path, $this->path('copy.parquet'))
                ? self::flow()
                    ->read(from_parquet($this->path('copy.parquet')))
                    ->fetch()
                : null;
            $contents[preg_replace('~-[0-9a-f]{16}~', '-RUN', substr($path, strlen($root)))] = [
                $rows?->schema()->toString(),
                Plain::of($rows?->toArray()),
            ];
        }

        ksort($contents);

        return $contents;
    }
}
