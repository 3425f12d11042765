<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use DateInterval;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Values\Schema;
use Flow\Parquet\ParquetFile\Compressions;
use Flow\Types\Type;
use LogicException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\binary_schema;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\partition_by;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\structure_schema;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_time;

final class WriterTest extends ParquetTestCase
{
    public static function codecs(): iterable
    {
        foreach (Compressions::cases() as $codec) {
            yield $codec->name => [$codec];
        }
    }

    /** @dataProvider codecs */
    #[DataProvider('codecs')]
    public function test_codec_compresses_and_reads_back(Compressions $codec): void
    {
        foreach ([1, 2] as $version) {
            $path = $this->parquet(
                "v{$version}",
                self::orders(),
                options: ['WRITER_VERSION' => $version],
                codec: $codec,
            );

            self::assertSame(self::orders(), self::rows($path));
            $plain = $this->parquet(
                "plain{$version}",
                self::orders(),
                options: ['WRITER_VERSION' => $version],
                codec: Compressions::UNCOMPRESSED,
            );
            self::assertSame($codec !== Compressions::UNCOMPRESSED, filesize($path) < (0.9 * filesize($plain)));
        }
    }

    public static function growingOptions(): iterable
    {
        yield 'gzip level' => [['GZIP_COMPRESSION_LEVEL' => 9], ['GZIP_COMPRESSION_LEVEL' => 0], Compressions::GZIP];
        yield 'zstd level' => [['ZSTD_COMPRESSION_LEVEL' => 19], ['ZSTD_COMPRESSION_LEVEL' => 1], Compressions::ZSTD];
        yield 'dictionary' => [[], ['DICTIONARY_ENABLED' => false]];
        yield 'page rows' => [[], ['PAGE_MAXIMUM_ROWS_COUNT' => 1]];
        yield 'page bytes' => [
            ['DICTIONARY_ENABLED' => false],
            ['DICTIONARY_ENABLED' => false, 'PAGE_SIZE_BYTES' => 1],
        ];
        yield 'row group bytes' => [['ROW_GROUP_SIZE_BYTES' => PHP_INT_MAX], ['ROW_GROUP_SIZE_BYTES' => 1]];
        yield 'version' => [['DICTIONARY_ENABLED' => false, 'WRITER_VERSION' => 2], ['DICTIONARY_ENABLED' => false]];
    }

    /** @dataProvider growingOptions */
    #[DataProvider('growingOptions')]
    public function test_option_changes_the_size_and_not_the_rows(
        array $small,
        array $large,
        Compressions $codec = Compressions::UNCOMPRESSED,
    ): void {
        $smaller = $this->parquet('small', self::orders(), options: $small, codec: $codec);
        $larger = $this->parquet('large', self::orders(), options: $large, codec: $codec);

        self::assertGreaterThan(filesize($smaller), filesize($larger));
        self::assertSame(self::orders(), self::rows($smaller));
        self::assertSame(self::orders(), self::rows($larger));
    }

    public function test_option_out_of_range_is_refused(): void
    {
        foreach ([
            'WRITER_VERSION' => 3,
            'PAGE_SIZE_BYTES' => 0,
            'DICTIONARY_ENABLED' => 1,
            'ZSTD_COMPRESSION_LEVEL' => true,
        ] as $name => $value) {
            self::assertFails(
                LogicException::class,
                "{$name} must be",
                static fn() => self::options([$name => $value]),
            );
        }
    }

    public function test_schema_orders_casts_adds_and_leaves_out_columns(): void
    {
        $schema = schema(decimal_schema('price', 5, 2), int_schema('id'), str_schema('note', true));
        $rows = [['id' => '1', 'price' => 2.5, 'extra' => true]];

        $passedOn = self::read(from_array($rows))
            ->write(to_parquet($this->path('f.parquet'), schema: $schema))
            ->fetch();

        self::assertSame($rows, $passedOn->toArray());
        self::assertSame($schema->toString(), self::read($this->path('f.parquet'))->schema()->toString());
        self::assertSame([['price' => '2.50', 'id' => 1, 'note' => null]], self::rows($this->path('f.parquet')));
    }

    public function test_schema_may_name_partition_columns(): void
    {
        $schema = schema(str_schema('key'), float_schema('id'));
        $loader = to_parquet($this->path('f.parquet'))->withSchema($schema)->partitionBy(partition_by('key'));
        self::read(from_array([['id' => 1, 'key' => 'a'], ['id' => 2, 'key' => 'b']]))
            ->write($loader)
            ->run();

        self::assertSame([['id' => 1.0, 'key' => 'a'], ['id' => 2.0, 'key' => 'b']], self::rows($this->path()));
        self::assertSame(
            ['id' => 'float'],
            self::types($this->file('alone', file_get_contents($this->path('key=a/f.parquet')))),
        );
    }

    public static function refusals(): iterable
    {
        $bad = "caf\xe9";
        $day = new DateInterval('PT24H');

        yield 'text' => [type_string(), 'ok', $bad, 'UTF-8'];
        yield 'list' => [type_list(type_string()), ['ok'], ['ok', $bad], 'UTF-8'];
        yield 'map key' => [type_map(type_string(), type_integer()), ['ok' => 1], [$bad => 1], 'UTF-8'];
        yield 'structure' => [type_structure(['a' => type_string()]), ['a' => 'ok'], ['a' => $bad], 'UTF-8'];
        yield 'time' => [type_time(), new DateInterval('PT1H'), $day, 'time of day'];
    }

    /** @dataProvider refusals */
    #[DataProvider('refusals')]
    public function test_value_that_parquet_cannot_hold_is_refused_by_column_and_row(
        Type $type,
        mixed $good,
        mixed $bad,
        string $reason,
    ): void {
        self::assertFails(
            WriteException::class,
            [$this->path('f.parquet'), 'Column "value" in row 2500 ', $reason],
            fn() => $this->column('f', $type, [...array_fill(0, 2500, $good), $bad, $good, $bad]),
        );
        self::assertSame(['.', '..'], scandir($this->path()));
    }

    public function test_bad_text_that_a_filter_or_limit_removed_is_not_refused(): void
    {
        $long = str_repeat('x', 20);
        $frame = self::read(from_array([['a' => "{$long}1", 'b' => ['x']], ['a' => "{$long}\xff", 'b' => ["\xff"]]]));
        $frame
            ->limit(1)
            ->write(to_parquet($this->path('f.parquet')))
            ->run();

        self::assertSame([['a' => "{$long}1", 'b' => ['x']]], self::rows($this->path('f.parquet')));
    }

    public function test_bad_text_is_written_when_declared_binary(): void
    {
        self::read(from_array([['a' => "\xff"]]))
            ->write(to_parquet($this->path('f.parquet'), schema: schema(binary_schema('a'))))
            ->run();

        self::assertSame([['a' => "\xff"]], self::rows($this->path('f.parquet')));
    }

    public function test_row_that_does_not_fit_the_schema_is_named(): void
    {
        foreach (['many', null] as $misfit) {
            $rows = [...array_fill(0, 2500, ['id' => '1']), ['id' => $misfit]];
            $frame = self::read(from_array($rows))
                ->write(to_parquet($this->path('f.parquet'), schema: schema(int_schema('id'))));

            self::assertFails(Exception::class, ['"id"', $this->path('f.parquet'), '2500'], $frame->run(...));
            self::assertSame(['.', '..'], scandir($this->path()));
        }
    }

    public function test_columns_that_cannot_be_laid_out_are_refused_before_the_run(): void
    {
        $path = $this->path('f.parquet');
        $write = static fn(array $row, ?Schema $schema = null) => self::read(from_array([$row]))
            ->write(to_parquet($path, schema: $schema))
            ->run();

        self::assertFails(InvalidArgumentException::class, [$path, 'not UTF-8'], static fn() => $write(["\xff" => 1]));
        self::assertFails(
            InvalidArgumentException::class,
            [$path, 'no columns'],
            static fn() => $write(['a' => 1], schema()),
        );
        self::assertFails(
            InvalidArgumentException::class,
            [$path, '"b"'],
            static fn() => $write(['a' => 1], schema(int_schema('b'))),
        );
        self::assertFails(
            InvalidArgumentException::class,
            [$path, 'without fields'],
            static fn() => $write(['a' => 1], schema(structure_schema('b', type_structure([]), true))),
        );
    }

    public function test_bytes_do_not_depend_on_the_thread_count(): void
    {
        $source = $this->parquet('source', self::orders(), options: ['ROW_GROUP_SIZE_BYTES' => 10_000]);

        foreach ([1, 4] as $threads) {
            data_frame(self::config()->threads($threads)->morselRows(50))
                ->read(from_parquet($source))
                ->write(to_parquet(
                    $this->path("{$threads}.parquet"),
                    self::options(['ROW_GROUP_SIZE_BYTES' => 30_000]),
                ))
                ->run();
        }

        self::assertFileEquals($this->path('1.parquet'), $this->path('4.parquet'));
    }

    public static function budgets(): iterable
    {
        yield 'one file each' => [null, 1];
        yield 'rolled over' => [40, 3];
    }

    /** @dataProvider budgets */
    #[DataProvider('budgets')]
    public function test_partitions_that_outgrow_the_budget_keep_their_files_whole(?int $rowsPerFile, int $files): void
    {
        $rows = array_map(
            static fn(int $id): array => [
                'id' => $id,
                'text' => str_repeat(md5("{$id}"), 4),
                'tags' => [$id, null],
                'key' => 'k' . ($id % 200),
            ],
            range(0, 19_999),
        );
        $loader = to_parquet($this->path('out/f-{part}.parquet'))->partitionBy(partition_by('key'));

        data_frame(self::config()->maxMemory('256K')->threads(4)->morselRows(300))
            ->read(from_array($rows))
            ->write($rowsPerFile === null ? $loader : $loader->withMaxRowsPerFile($rowsPerFile))
            ->run();

        usort($rows, static fn(array $a, array $b): int => strcmp("{$a['key']}/", "{$b['key']}/"));
        self::assertCount(200 * $files, glob($this->path('out/*/*')));
        self::assertCount(200 + 2, scandir($this->path('out')));
        self::assertSame(md5(serialize($rows)), md5(serialize(self::rows($this->path('out')))));
    }

    private static function orders(): array
    {
        return array_map(
            static fn(int $id): array => [
                'id' => $id,
                'status' => ['paid in full', 'returned to sender', null][$id % 3],
                'note' => str_repeat('note ', 12) . (($id * 7919) % 3001) . str_repeat('.', 40),
            ],
            range(1, 3000),
        );
    }
}
