<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use DateInterval;
use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Filesystem\Exception\InvalidArgumentException as InvalidPathArgument;
use Flow\Tests\Support\ChildProcess;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\Formats;
use Flow\Tests\Support\WatchedFilesystem;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\DSL\binary_schema;
use function Flow\ETL\DSL\bool_schema;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\enum_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\partition_by;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\time_schema;
use function Flow\ETL\DSL\uuid_schema;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_uuid;

final class PartitionedWriteTest extends DatasetTestCase
{
    private const ROWS = [
        ['id' => 1, 'date' => '2024-01-01', 'team' => 'sales'],
        ['id' => 2, 'date' => '2024-01-02', 'team' => 'sales'],
        ['id' => 3, 'date' => '2024-01-01', 'team' => 'legal'],
    ];

    public static function layouts(): iterable
    {
        return Formats::times([
            'one column' => ['f.ext', ['date'], ['date=2024-01-01/f.ext', 'date=2024-01-02/f.ext']],
            'nested in argument order' => [
                'f.ext',
                ['team', 'date'],
                [
                    'team=legal/date=2024-01-01/f.ext',
                    'team=sales/date=2024-01-01/f.ext',
                    'team=sales/date=2024-01-02/f.ext',
                ],
            ],
            'placeholder as the file name' => [
                '{team}.ext',
                ['date', 'team'],
                ['date=2024-01-01/legal.ext', 'date=2024-01-01/sales.ext', 'date=2024-01-02/sales.ext'],
            ],
            'placeholders in two segments' => [
                '{date}/{team}_report.ext',
                ['date', 'team'],
                ['2024-01-01/legal_report.ext', '2024-01-01/sales_report.ext', '2024-01-02/sales_report.ext'],
            ],
            'part' => ['part-{part}.ext', ['team'], ['team=legal/part-00000.ext', 'team=sales/part-00000.ext']],
        ]);
    }

    public static function mistakes(): iterable
    {
        return Formats::times([
            'unknown placeholder' => ['{tema}.ext', ['team'], ['{tema}', 'one of: team']],
            'placeholder without partitions' => ['{team}.ext', [], ['{team}', 'partitionBy']],
            'unknown column' => ['f.ext', ['tema'], ['"tema"']],
            'column named part' => ['{part}.ext', ['part'], ['reserved', 'Rename']],
            'part in a directory' => ['{part}/f.ext', [], ['file name']],
            'no column left' => ['f.ext', ['id', 'team', 'part'], ['writeColumns']],
            'glob' => ['*.ext', [], ['glob']],
            'no extension' => ['out', [], ['extension']],
        ]);
    }

    public static function spellings(): iterable
    {
        return Formats::times([
            'integer' => [int_schema('k'), -7, '-7'],
            'float' => [float_schema('k'), 1.0e-9, '1.0e-9'],
            'float with all its digits' => [float_schema('k'), 0.1 + 0.2, '0.30000000000000004'],
            'negative zero' => [float_schema('k'), -0.0, '-0.0'],
            'infinity' => [float_schema('k'), -INF, '-INF'],
            'boolean' => [bool_schema('k'), false, 'false'],
            'decimal' => [decimal_schema('k', 5, 2), '1.50', '1.50'],
            'binary' => [binary_schema('k'), "\xff\0", '%FF%00'],
            'date' => [date_schema('k'), new DateTimeImmutable('2026-10-02 UTC'), '2026-10-02'],
            'datetime' => [
                datetime_schema('k'),
                new DateTimeImmutable('2026-10-02 13:00 UTC'),
                '2026-10-02T13%3A00%3A00%2B00%3A00',
            ],
            'datetime with a fraction' => [
                datetime_schema('k'),
                new DateTimeImmutable('1969-10-02 13:00:00.123456 UTC'),
                '1969-10-02T13%3A00%3A00.123456%2B00%3A00',
            ],
            'time' => [time_schema('k'), new DateInterval('PT1H'), '3600000000'],
            'uuid' => [
                uuid_schema('k'),
                type_uuid()->cast('f47ac10b-58cc-4372-a567-0e02b2c3d479'),
                'f47ac10b-58cc-4372-a567-0e02b2c3d479',
            ],
            'enum' => [enum_schema('k', SaveMode::class), SaveMode::Append, 'Append'],
            'null' => [int_schema('k', true), null, '__HIVE_DEFAULT_PARTITION__'],
            'empty string' => [str_schema('k'), '', ''],
        ]);
    }

    public static function templates(): iterable
    {
        return Formats::times([
            'directories' => ['f.ext', 'a=*/b=*/*.ext'],
            'whole names' => ['{a}/{b}.ext', '{a}/{b}.ext'],
            'one name' => ['{a}_{b}.ext', '{a}_{b}.ext'],
            'named directory and part' => ['a={a}/{b}-{part}.ext', 'a={a}/{b}-{part}.ext'],
        ]);
    }

    /** @dataProvider layouts */
    #[DataProvider('layouts')]
    public function test_partitions_go_where_the_path_says(
        Format $format,
        string $path,
        array $columns,
        array $files,
    ): void {
        self::write(
            self::ROWS,
            $format->to($this->path($path))->partitionBy(partition_by(...array_map(ref(...), $columns))),
        );

        $this->assertTree($format, $files);
        self::assertEqualsCanonicalizing([1, 2, 3], $this->ids($format, ''));
    }

    /** @dataProvider mistakes */
    #[DataProvider('mistakes')]
    public function test_mistake_is_refused_when_planning(
        Format $format,
        string $path,
        array $columns,
        array $fragments,
    ): void {
        $loader = $format->to($this->path("new/{$path}"))->partitionBy($columns);
        $frame = self::flow()
            ->read(from_array([['id' => 1, 'team' => 'a', 'part' => 'b']]))
            ->write($loader);

        self::assertFails(
            InvalidArgumentException::class,
            $fragments,
            static fn() => $frame->explain()->toString(Stage::physical),
        );
        self::assertFails(InvalidArgumentException::class, $fragments, $frame->run(...));
        $this->assertTree($format, []);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_containers_and_repeated_columns_cannot_partition(Format $format): void
    {
        $loader = $format->to($this->path('f.ext'))->partitionBy('tags');

        self::assertFails(
            InvalidPathArgument::class,
            '"tags"',
            static fn() => self::write([['id' => 1, 'tags' => [1]]], $loader),
        );
        self::assertFails(InvalidArgumentException::class, '"a"', static fn() => partition_by('a', ref('a')));
    }

    /** @dataProvider spellings */
    #[DataProvider('spellings')]
    public function test_typed_value_comes_back_unchanged(
        Format $format,
        object $column,
        mixed $value,
        string $text,
    ): void {
        $schema = schema(int_schema('id'), $column);
        $frame = self::flow()->read(from_array([['id' => 1, 'k' => $value]])->withSchema($schema));
        $frame->write($format->to($this->path('f.ext'))->partitionBy(partition_by('k')))->run();
        $read = self::flow()->read($format->from($this->path())->withSchema($schema))->fetch();

        $this->assertTree($format, ["k={$text}/f.ext"]);
        self::assertSame($frame->fetch()->column('k')->physicals(), $read->column('k')->physicals());
    }

    /** @dataProvider templates */
    #[DataProvider('templates')]
    public function test_no_text_escapes_hides_or_changes(Format $format, string $path, string $pattern): void
    {
        $texts = [
            '..',
            '.',
            '../up',
            '/',
            '_x',
            'x_y',
            '',
            null,
            '__HIVE_DEFAULT_PARTITION__',
            'a=',
            'b=',
            '%41',
            '{b}',
            '{part}',
            '*',
            "ż\n",
            'x',
            'x-0123456789abcdef',
        ];
        $rows = [];

        foreach ($texts as $text) {
            $rows[] = ['id' => count($rows), 'a' => $text, 'b' => 'same'];
            $rows[] = ['id' => count($rows), 'a' => 'same', 'b' => $text];
        }

        $loader = $format->to($this->path("out/{$path}"))->partitionBy(partition_by('a', 'b'));
        self::write($rows, $loader);
        self::write([['id' => 33, 'a' => 'same', 'b' => 'x']], $loader->saveMode(overwrite()));

        self::assertSame($rows, $this->read($format, "out/{$pattern}")->sortBy(ref('id'))->fetch()->toArray());
        self::assertSame([], preg_grep('~^(?!out/)|/[._]~', $this->tree()));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_partitions_that_would_share_a_file_are_refused(Format $format): void
    {
        $rows = [['id' => 1, 'a' => 'x', 'b' => 'yz'], ['id' => 2, 'a' => 'xy', 'b' => 'z']];
        $loader = $format->to($this->path('{a}{b}.ext'))->partitionBy(partition_by('a', 'b'));

        self::assertFails(
            RuntimeException::class,
            $format->name('xyz.ext'),
            static fn() => self::write($rows, $loader),
        );
        $this->assertTree($format, []);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_values_that_differ_in_case_are_refused_where_case_is_ignored(Format $format): void
    {
        // A second spelling of the staging directory is what such a filesystem shows.
        $filesystem = new WatchedFilesystem(static function (string $method, string $path): void {
            $twin = dirname($path) . '/' . strtoupper(basename($path));

            if ($method === 'lock' && !is_dir($twin)) {
                mkdir($twin);
            }
        });
        $rows = [['id' => 1, 'k' => 'pl'], ['id' => 2, 'k' => 'PL']];
        $loader = $format->to($this->path('f.ext'), $filesystem)->partitionBy('k')->saveMode(overwrite());

        self::assertFails(RuntimeException::class, ['k=pl', 'case'], static fn() => self::write($rows, $loader));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_partition_columns_leave_the_file_unless_asked_to_stay(Format $format): void
    {
        foreach ([['id', 'date'], ['id', 'date', 'team']] as $index => $names) {
            $partitioning = $index === 0 ? partition_by('team') : partition_by('team')->writeColumns();
            self::write(self::ROWS, $format->to($this->path("{$index}/{team}.ext"))->partitionBy($partitioning));

            self::assertSame($names, $this->read($format, "{$index}/sales.ext")->schema()->names());
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_datetime_cast_to_a_date_gives_one_directory_a_day(Format $format): void
    {
        self::flow()
            ->read(from_array([
                ['at' => new DateTimeImmutable('2024-01-01 09:00 UTC')],
                ['at' => new DateTimeImmutable('2024-01-01 13:00 UTC')],
            ]))
            ->withColumn('day', ref('at')->cast(type_date()))
            ->write($format->to($this->path('events.ext'))->partitionBy(partition_by('day')))
            ->run();

        $this->assertTree($format, ['day=2024-01-01/events.ext']);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_files_roll_over_in_row_order(Format $format): void
    {
        $rows = array_map(static fn(int $id): array => ['id' => $id, 'k' => $id % 2], range(1, 6001));
        self::write($rows, $format->to($this->path('{part}.ext'))->partitionBy('k')->withMaxRowsPerFile(1500));

        $this->assertTree($format, [
            'k=0/00000.ext',
            'k=0/00001.ext',
            'k=1/00000.ext',
            'k=1/00001.ext',
            'k=1/00002.ext',
        ]);
        self::assertSame(range(3001, 5999, 2), $this->ids($format, 'k=1/00001.ext'));
        self::assertSame([...range(2, 6000, 2), ...range(1, 6001, 2)], $this->ids($format, ''));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_rolling_over_needs_a_part_and_a_positive_count(Format $format): void
    {
        $loader = $format->to($this->path('f.ext'));

        self::assertFails(InvalidArgumentException::class, 'at least 1', static fn() => $loader->withMaxRowsPerFile(0));
        self::assertFails(
            InvalidArgumentException::class,
            '{part}',
            static fn() => self::write(self::ROWS, $loader->withMaxRowsPerFile(1)),
        );
    }

    /**
     * @dataProvider formats
     * @group slow
     */
    #[DataProvider('formats')]
    #[Group('slow')]
    public function test_ten_thousand_unsorted_partitions_need_few_file_handles(Format $format): void
    {
        $child = new ChildProcess('writePartitioned', $format, [$this->path('f.ext'), 30_000, 10_000], 'ulimit -n 256');

        self::assertSame('done', $child->finish());
        self::assertCount(10_000, $this->tree());
        self::assertSame([9999, 19_999, 29_999], $this->ids($format, 'key=9999'));
        self::assertSame(range(1, 30_000), $this->read($format, '')->sortBy(ref('id'))->fetch()->reduceToArray('id'));
    }
}
