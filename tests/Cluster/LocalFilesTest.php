<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\Parquet\ParquetFile\Compressions;
use Flow\Tests\Cluster\Support\FrameTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\spark;
use function Flow\ETL\DSL\to_array;
use function Flow\Filesystem\DSL\memory_filesystem;
use function Flow\Types\DSL\type_datetime;

/** The scans and writes that Spark would do otherwise, and what `explain()` says of them. No server is needed. */
final class LocalFilesTest extends FrameTestCase
{
    protected function setUp(): void
    {
        self::requireExtension();
    }

    public static function texts(): iterable
    {
        yield ['a.csv', "a;b\n1,5;x\n2,25;y\n", 'regional numbers'];
        yield ['a.csv', "a,b\n31/01/2024,x\n", 'regional numbers or dates'];
        yield ['a.csv', "Report\n\na,b\n1,2\n3,4\n", 'more than its header'];
        yield ['a.csv', "a,b\n1,2\n3,4\n\n(2 rows)\n", 'lines under its table'];
        yield ['a.csv', "a, b\n1, x\n2, y\n", 'spaces around its cells'];
        yield ['a.csv', "a\n1\n\n2\n", 'one column'];
        yield ['a.csv', "a,b\n1,\"x\ny\"\n", 'does not end on its line'];
        yield ['a.csv', "a,b\n+1,x\n2,y\n", 'has a spelling'];
        yield ['a.csv', "a,b\n123e4567-e89b-12d3-a456-426614174000,x\n", 'uuid'];
        yield ['a.csv', "\xFF\xFEa\0,\0b\0\n\0001\0,\0002\0\n\0", 'another encoding'];
        yield ['a.csv.gz', gzencode("a,b\n1,2\n"), 'is packed'];
        yield ['_a.csv', "a,b\n1,2\n", 'starts with "_"'];
        yield ['a.jsonl', '[{"a":1}]', 'holds an array'];
        yield ['a.jsonl', "{\"a\":1}\n{\"a\":\"x\"}", 'plain values'];
        yield ['a.jsonl', substr(json_encode(array_flip(range('a', 'l'))), 0, -1) . ',"l":11}', 'not one object'];
        yield ['a.jsonl', '{"a":[1]}', 'does not read text as list'];
    }

    /** @dataProvider texts */
    #[DataProvider('texts')]
    public function test_text_stays_local(string $name, string $text, string $reason): void
    {
        $path = $this->file($name, $text);

        self::assertLocal(
            $reason,
            self::planning()->read(str_contains($name, '.csv') ? from_csv($path) : from_json_lines($path)),
        );
    }

    public function test_options_that_spark_lacks_stay_local(): void
    {
        [$path, $rejects] = [$this->file('a.csv', "a,b\n007,2\n"), []];

        self::assertLocal('has a spelling', self::planning()->read(from_csv($path)->withTypes(['a' => 'integer'])));
        self::assertLocal(
            'withCorruptedRecords()',
            self::planning()->read(from_csv($path)->withCorruptedRecords(to_array($rejects))),
        );
        self::assertLocal('escape character', self::planning()->read(from_csv($path)->withEscape('\\')));
    }

    public function test_parquet_that_spark_reads_otherwise_stays_local(): void
    {
        $sample = static fn(string $name): DataFrame => self::planning()
            ->read(from_parquet(__DIR__ . "/../Parquet/samples/{$name}.parquet"));
        $path = $this->path('a.parquet');
        self::flow()
            ->read(from_array([['n' => 1]]))
            ->write(to_parquet($path)->withCompressions(Compressions::BROTLI))
            ->run();

        self::assertLocal('stored as Float', $sample('narrow-floats'));
        self::assertLocal('packed with BROTLI', self::planning()->read(from_parquet($path)));
        self::assertLocal('skips rows', self::planning()->read(from_parquet($path)->withOffset(1)));
        self::assertLocal('has to be cast', self::planning()->read(from_parquet($path)->withTypes(['n' => 'string'])));
    }

    public function test_files_of_another_filesystem_stay_local(): void
    {
        $memory = memory_filesystem();
        $loader = to_parquet('memory://a.parquet', filesystem: $memory);
        self::flow()
            ->read(from_array([['n' => 1]]))
            ->write($loader)
            ->run();

        self::assertLocal(
            'a directory that the cluster shares',
            self::planning()->read(from_parquet('memory://a.parquet', filesystem: $memory)),
        );
        self::assertLocal('a directory that the cluster shares', $this->shared()->write($loader));
    }

    public function test_write_that_would_read_back_otherwise_stays_local(): void
    {
        $path = $this->path('out/a');

        self::assertLocal('the same bytes as CSVLoader', $this->shared()->write(to_csv("{$path}.csv")));
        self::assertLocal('the same bytes as JsonLinesLoader', $this->shared()->write(to_json_lines("{$path}.jsonl")));
        self::assertLocal(
            'no Brotli',
            $this->shared()->write(to_parquet("{$path}.parquet")->withCompressions(Compressions::BROTLI)),
        );
        self::assertLocal(
            'partition by float',
            $this->shared()->write(to_parquet("{$path}.parquet")->partitionBy('x')),
        );
        self::assertLocal(
            'the zone of column "at"',
            $this->shared('Europe/Warsaw')->write(to_parquet("{$path}.parquet")),
        );
        self::assertDirectoryDoesNotExist($this->path('out'));
    }

    private function shared(string $zone = 'UTC'): DataFrame
    {
        $path = $this->path(md5($zone) . '.parquet');
        $rows = self::flow()
            ->read(from_array([['x' => 0.5, 'at' => '2024-01-01']]))
            ->withColumn('at', ref('at')->cast(type_datetime($zone)));
        is_file($path) || $rows->write(to_parquet($path))->run();

        return self::planning()->read(from_parquet($path));
    }

    private static function planning(): Flow
    {
        return data_frame(self::config()->cluster(spark('sc://127.0.0.1:1')));
    }

    private static function assertLocal(string $reason, DataFrame $frame): void
    {
        self::assertMatchesRegularExpression(
            '~Stays local: .*' . preg_quote($reason, '~') . '~',
            self::plan($frame, Trigger::run),
        );
    }
}
