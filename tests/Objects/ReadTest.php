<?php

declare(strict_types=1);

namespace Flow\Tests\Objects;

use Exception;
use Flow\ETL\Adapter\Parquet\IO\Extractor\ParquetExtractor;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\Parquet\Option;
use Flow\Parquet\Options;
use Flow\Tests\Support\Objects\Minio;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\files;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\Filesystem\DSL\path;

/** @group once */
#[Group('once')]
final class ReadTest extends ObjectsTestCase
{
    private const WIDE_ROWS = 6000;

    /** @var array<int, string> by the bytes in a row group */
    private static array $wide = [];

    /** @dataProvider servers */
    #[DataProvider('servers')]
    public function test_parquet_fetches_only_the_columns_and_row_groups_that_it_needs(string $server): void
    {
        $this->on($server);
        $this->put('f.parquet', $bytes = $this->wide());
        $total = fn() => self::assertSame(
            [17_997_000],
            $this->parquet('f.parquet')->aggregate(sum('id'))->fetch()->reduceToArray('id_sum'),
        );
        $one = fn() => self::assertSame(
            [self::noise(4000, 1024)],
            $this->parquet('f.parquet')->filter(ref('id')->equals(4000))->fetch()->reduceToArray('text'),
        );
        $all = fn() => self::assertSame(
            self::WIDE_ROWS,
            $this->parquet('f.parquet')->dropDuplicates('id', 'text')->count(),
        );

        self::assertLessThan(strlen($bytes) / 20, self::fetched($this->proxy->during($total)));
        self::assertLessThan(strlen($bytes) / 4, self::fetched($this->proxy->during($one)));
        // Two listings, and for each row group one range of both its columns.
        $requests = $this->proxy->during($all);
        self::assertGreaterThan(strlen($bytes) * 0.9, self::fetched($requests));
        self::assertLessThan(12, count($requests));
    }

    public function test_a_row_group_that_is_larger_than_the_budget_is_read(): void
    {
        $this->on();
        $this->put('f.parquet', $this->wide(64 << 20));
        $frame = data_frame(self::config()->maxMemory('2M')->threads(1))
            ->read(from_parquet($this->root, filesystem: $this->filesystem));

        self::assertSame(
            array_map(static fn(int $id): string => self::noise($id, 1024), range(0, self::WIDE_ROWS - 1)),
            $frame->fetch()->reduceToArray('text'),
        );
        self::assertLessThanOrEqual(
            2 << 20,
            max(array_map(static fn(string $line): int => self::fetched([$line]), $this->proxy->requests())),
        );
    }

    public function test_a_footer_that_is_longer_than_the_first_request_is_read(): void
    {
        $this->on();
        $row = array_combine(
            array_map(static fn(int $number): string => "c{$number}", range(1, 1500)),
            array_map(self::noise(...), range(1, 1500)),
        );
        self::write([$row], to_parquet("{$this->root}/f.parquet", filesystem: $this->direct));

        self::assertSame([$row], $this->parquet()->filter(ref('c7')->equals($row['c7']))->fetch()->toArray());
        self::assertFails(
            InvalidFileFormatException::class,
            'withMaxFooterBytes',
            fn() => from_parquet($this->root, filesystem: $this->filesystem)->withMaxFooterBytes(1000)->schema(),
        );
    }

    public function test_a_pruned_prefix_is_not_listed_and_a_small_file_takes_one_request(): void
    {
        $this->on();
        $rows = array_map(
            static fn(int $id): array => ['id' => $id, 'a' => 'a' . intdiv($id, 10), 'b' => 'b' . ($id % 10)],
            range(0, 99),
        );
        self::write($rows, to_parquet("{$this->root}/f.parquet", filesystem: $this->direct)->partitionBy(['a', 'b']));
        $pruned = $this->parquet('a=*/b=*/*.parquet')->filter(ref('a')->equals('a7'))->filter(ref('b')->equals('b3'));

        self::assertSame([73], $pruned->fetch()->reduceToArray('id'));
        // The first ten files give the schema.
        self::assertCount(11, $this->proxy->requests('~f\.parquet~'));
        self::assertSame([], $this->proxy->requests('~a=a[1-689]|a=a7/b=b[^3]~'));

        $requests = $this->proxy->during(fn() => self::assertSame($rows, $this->parquet()->fetch()->toArray()));
        self::assertCount(3, preg_grep('~list-type~', $requests));
        self::assertSame(array_unique($requests), $requests);

        // Many directories are not listed one by one.
        $requests = $this->proxy->during(fn() => self::assertSame(
            $rows,
            $this->parquet('a=*/b=*/*.parquet')->fetch()->toArray(),
        ));
        self::assertLessThan(20, count(preg_grep('~list-type~', $requests)));

        $requests = $this->proxy->during(fn() => self::assertSame(
            [0],
            $this->parquet()->limit(1)->fetch()->reduceToArray('id'),
        ));
        self::assertLessThan(20, count($requests));
    }

    public function test_files_are_fetched_side_by_side(): void
    {
        $this->on(settings: ['max_attempts' => 1]);
        $rows = array_map(static fn(int $id): array => ['id' => $id, 'k' => "k{$id}"], range(10, 29));
        self::write($rows, to_parquet("{$this->root}/f.parquet", filesystem: $this->direct)->partitionBy('k'));
        self::write(
            $rows,
            to_csv("{$this->root}/f.csv", filesystem: $this->direct)->partitionBy('k')->saveMode(append()),
        );

        foreach (['parquet', 'csv'] as $format) {
            // The one is answered only once the other has been asked for.
            $this->proxy->fail([
                ['~k=k22/f~', 'hold'],
                ['~k=k29/f~', 'release'],
            ]);

            self::assertSame($rows, $this->{$format}()->fetch()->toArray());
        }

        self::assertCount(2, $this->proxy->requests('~!hold~'));
    }

    public function test_listings_go_on_past_their_first_page(): void
    {
        $this->on();
        $rows = array_map(static fn(int $id): array => ['id' => $id, 'k' => 'k' . intdiv($id, 11)], range(1100, 2199));
        self::write(
            $rows,
            to_csv("{$this->root}/f-{part}.csv", filesystem: $this->direct)->partitionBy('k')->withMaxRowsPerFile(1),
        );

        foreach (['', 'k=*/*.csv'] as $pattern) {
            self::assertSame(1100, self::flow()->read(files("{$this->root}/{$pattern}", $this->filesystem))->count());
        }

        self::assertLessThan(20, count($this->proxy->requests()));
    }

    /** @dataProvider servers */
    #[DataProvider('servers')]
    public function test_an_object_that_is_replaced_during_a_read_is_never_mixed(string $server): void
    {
        $this->on($server);
        $this->put('f.parquet', $this->wide());
        $this->put('f.csv', $text = "id\n" . str_repeat("1234567\n", 400_000));
        $source = from_parquet("{$this->root}/f.parquet", filesystem: $this->filesystem)->open(self::backend());
        $source->schema();
        $stream = $this->filesystem->readFrom(path("{$this->root}/f.csv"));
        $stream->read(10, 0);
        // Of the same sizes, so that only the ETags differ.
        $this->put('f.parquet', substr_replace($this->wide(), '0000', 50_000, 4));
        $this->put('f.csv', strtr($text, '1', '9'));

        self::assertFails(
            Exception::class,
            ['f.csv', 'replaced or removed'],
            static fn() => $stream->read(10, 2_500_000),
        );
        self::assertFails(
            Exception::class,
            ['f.parquet', 'replaced or removed'],
            static fn() => iterator_to_array($source->extract(self::backend(), new Criteria()), false),
        );
    }

    public function test_files_of_other_types_damaged_ones_and_those_with_no_extension(): void
    {
        $this->on();
        self::write([['id' => 1]], to_parquet("{$this->root}/a.parquet", filesystem: $this->direct));
        self::write([['id' => '2']], to_parquet("{$this->root}/b.parquet", filesystem: $this->direct));
        $this->put('c_from_trino', $this->content('a.parquet'));
        $this->put('README', 'Not Parquet.');
        $read = fn(): ParquetExtractor => from_parquet($this->root, filesystem: $this->filesystem);

        self::assertSame(
            [1, 2, 1],
            self::flow()
                ->read($read()->withSchema(schema(int_schema('id'))))
                ->fetch()
                ->reduceToArray('id'),
        );
        self::assertSame(
            ['2', '1'],
            self::flow()
                ->read($read()->withSchema(schema(str_schema('id')))->withOffset(1))
                ->fetch()
                ->reduceToArray('id'),
        );

        foreach ([
            '',
            'PAR1',
            substr($this->wide(), 0, -9),
            substr($this->wide(), 300_000),
            "PAR1\xff\xff\xff\x0fPAR1",
        ] as $bytes) {
            $this->put('bad/f.parquet', $bytes);
            self::assertFails(
                InvalidFileFormatException::class,
                "{$this->root}/bad/f.parquet",
                fn() => $this->parquet('bad')->fetch(),
            );
        }
    }

    public function test_folder_objects_are_no_files_and_a_table_is_refused(): void
    {
        $this->on();
        $this->put('out.csv/k=a/part-0.csv', "id\n1\n");

        foreach (['', 'out.csv/', 'out.csv/k%3Da/', 'out.csv/k%3Db/'] as $folder) {
            self::assertSame(
                '200',
                Minio::shared()->request('PUT', '/lake/' . basename($this->root) . "/{$folder}")[0],
            );
        }

        foreach (['', 'out.csv', 'out.csv/k=*/*', '*/*/*.csv'] as $path) {
            self::assertSame([['id' => 1, 'k' => 'a']], $this->csv($path)->fetch()->toArray());
        }

        self::write([[
            'id' => 2,
            'k' => 'b',
        ]], to_csv("{$this->root}/out.csv/part-0.csv", filesystem: $this->filesystem)->partitionBy('k'));
        $this->put('table/_delta_log/0.json', '{}');
        $this->put('table/part-0.csv', "id\n1\n");
        $this->put('table/k=a/part-0.csv', "id\n1\n");

        foreach (['table', 'table/part-*.csv', 'table/k=a', 'table/k=*/*.csv'] as $path) {
            self::assertFails(SourcePathException::class, 'Delta', fn() => $this->csv($path)->fetch());
        }
    }

    public function test_one_object_is_read_without_the_right_to_list_but_no_other_failure_hides_a_file(): void
    {
        $this->on(settings: ['max_attempts' => 1]);
        $this->put('f.csv', "id\n1\n");
        $this->proxy->fail([['~list-type~', '403']]);

        self::assertSame(1, $this->csv('f.csv')->count());
        self::assertFails(Exception::class, ['Cannot list', '403'], fn() => $this->csv()->count());

        $this->proxy->fail([['~delimiter~', '503']]);

        self::assertFails(Exception::class, ['Cannot list', '503'], fn() => $this->csv('f.csv')->count());
    }

    public function test_parquet_at_a_web_address_is_read_by_ranges(): void
    {
        $this->on();
        $this->server->request('PUT', '/' . ($bucket = basename($this->root)));
        $policy = [
            'Version' => '2012-10-17',
            'Statement' => [[
                'Effect' => 'Allow',
                'Principal' => ['AWS' => ['*']],
                'Action' => ['s3:GetObject'],
                'Resource' => ["arn:aws:s3:::{$bucket}/*"],
            ]],
        ];
        self::assertSame('204', $this->server->request('PUT', "/{$bucket}?policy=", json_encode($policy))[0]);
        $this->direct
            ->writeTo(path("s3://{$bucket}/f.parquet"))
            ->append($bytes = $this->wide())
            ->close();
        $url = "http://127.0.0.1:{$this->proxy->port}/{$bucket}/f.parquet?sig=hush";
        $total = static fn() => self::assertSame(
            [17_997_000],
            self::flow()->read(from_parquet($url))->aggregate(sum('id'))->fetch()->reduceToArray('id_sum'),
        );

        $requests = $this->proxy->during($total);
        self::assertSame($requests, preg_grep('~sig=hush bytes=~', $requests));
        self::assertLessThan(strlen($bytes) / 20, self::fetched($requests));

        $this->proxy->fail([['~bytes=[1-9]~', '403']]);
        self::assertStringNotContainsString(
            'hush',
            self::assertFails(Exception::class, ['f.parquet?***', '403'], $total)->getMessage(),
        );
    }

    /** @param list<string> $requests */
    private static function fetched(array $requests): int
    {
        $ranges = array_map(
            static fn(string $range): array => explode('-', $range),
            preg_filter('~.* bytes=(\d+-\d+).*~', '$1', $requests),
        );

        return array_sum(array_map(static fn(array $range): int => (int) $range[1] - (int) $range[0] + 1, $ranges));
    }

    /** About 6 MB, nearly all of it in the column `text`. */
    private function wide(int $groupBytes = 1 << 20): string
    {
        if (!isset(self::$wide[$groupBytes])) {
            $rows = array_map(
                static fn(int $id): array => ['id' => $id, 'text' => self::noise($id, 1024)],
                range(0, self::WIDE_ROWS - 1),
            );
            self::write($rows, to_parquet(
                $this->path('wide.parquet'),
                Options::default()->set(Option::ROW_GROUP_SIZE_BYTES, $groupBytes),
            ));
            self::$wide[$groupBytes] = file_get_contents($this->path('wide.parquet'));
        }

        return self::$wide[$groupBytes];
    }
}
