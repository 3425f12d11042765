<?php

declare(strict_types=1);

namespace Flow\Tests\Listing;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\WatchedFilesystem;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\files;
use function Flow\ETL\DSL\from_path_partitions;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\partition_by;
use function Flow\ETL\DSL\partition_types;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;

final class PartitionedReadTest extends DatasetTestCase
{
    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_partitions_are_string_columns_after_the_body_and_the_uri(Format $format): void
    {
        $this->plant($format, 'year=2024/a%20b=x%2Fy+z/f.ext');
        $source = $format->from($this->path('year=*/*/*.ext'))->withMetadataColumns(true);
        $uri = 'file://' . $format->name($this->path('year=2024/a%20b=x%2Fy+z/f.ext'));

        self::assertSame(
            [['id' => 1, '_input_file_uri' => $uri, 'year' => '2024', 'a b' => 'x/y+z']],
            self::flow()->read($source)->fetch()->toArray(),
        );
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_only_a_pattern_takes_columns_from_its_fixed_folders(Format $format): void
    {
        $this->plant($format, 'env=test/lake/2024=a/m=1/k=b.ext');
        $read = fn(string $path): array => $this->read($format, "env=test/lake/{$path}")->fetch()->toArray();

        self::assertSame([['id' => 1]], $read('2024=a/m=1/k=b.ext'));
        self::assertSame([['id' => 1]], $read('2024=a/m=1'));
        self::assertSame([['id' => 1, 'm' => '1']], $read('2024=a'));

        foreach (['', '2024=a/*/*.ext', '2024=a/m=*/*.ext', '2024=a/m=1/*.ext'] as $path) {
            self::assertSame([['id' => 1, 2024 => 'a', 'm' => '1']], $read($path));
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_fixed_folder_does_not_hide_a_column_of_the_files(Format $format): void
    {
        $rows = [['team' => 'red', 'id' => 1], ['team' => 'blue', 'id' => 2]];
        self::write($rows, $format->to($this->path('team=all/f.ext')));

        foreach (['team=all', 'team=all/f.ext', 'team=all/*.ext', 'team=all/**'] as $path) {
            $declared = $format->from($this->path($path))->withSchema(schema(str_schema('team'), int_schema('id')));

            self::assertSame($rows, $this->read($format, $path)->fetch()->toArray());
            self::assertSame($rows, self::flow()->read($declared)->fetch()->toArray());
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_column_is_nullable_if_named_by_the_pattern_or_missing_somewhere(Format $format): void
    {
        $this->plant($format, 'a=1/b=1/c=/f.ext', 'a=2/b=__HIVE_DEFAULT_PARTITION__/f.ext');
        $listed = $this->read($format, '');

        self::assertSame(
            [['id' => 1, 'a' => '1', 'b' => '1', 'c' => ''], ['id' => 2, 'a' => '2', 'b' => null, 'c' => null]],
            $listed->fetch()->toArray(),
        );
        self::assertFalse($listed->schema()->get('a')->isNullable());
        self::assertTrue($listed->schema()->get('b')->isNullable());
        self::assertTrue($listed->schema()->get('c')->isNullable());
        self::assertTrue($this->read($format, 'a=*/b=*/*.ext')->schema()->get('a')->isNullable());
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_declared_type_wins_over_partition_types(Format $format): void
    {
        $this->plant($format, 'year=2024/month=01/open=true/f.ext');
        $source = $format
            ->from($this->path())
            ->withSchema(schema(int_schema('year'), int_schema('id')))
            ->partitionTypes(partition_types(year: type_float(), month: type_integer(), open: type_boolean()));

        self::assertSame(
            [['id' => 1, 'year' => 2024, 'month' => 1, 'open' => true]],
            self::flow()->read($source)->fetch()->toArray(),
        );
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_column_kept_in_the_file_has_the_type_that_the_file_records(Format $format): void
    {
        self::write([[
            'year' => 2024,
            'id' => 1,
        ]], $format->to($this->path('f.ext'))->partitionBy(partition_by('year')->writeColumns()));

        self::assertSame(
            [['id' => 1, 'year' => $format->storesTypes ? 2024 : '2024']],
            $this->read($format, 'year=*/*.ext')->fetch()->toArray(),
        );
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_value_that_does_not_fit_its_type_is_refused_unless_skipped(Format $format): void
    {
        foreach (['soon', '1.5', '', '99999999999999999999'] as $index => $value) {
            $this->plant($format, "{$index}/year={$value}/f.ext");
            $source = $format->from($this->path("{$index}"))->partitionTypes(partition_types(year: type_integer()));
            $frame = self::flow()->read($source);

            self::assertFails(
                InvalidArgumentException::class,
                ['"year"', "year={$value}/", 'integer'],
                $frame->fetch(...),
            );
            self::assertSame([['id' => 1]], $frame->select('id')->fetch()->toArray());
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_decimal_in_a_path_is_never_rounded(Format $format): void
    {
        $this->plant($format, 'rate=1.5/f.ext', 'rate=1.555/f.ext');
        $read = fn(string $path) => self::flow()
            ->read($format->from($this->path($path))->partitionTypes(partition_types(rate: type_decimal(5, 2))));

        self::assertSame(['1.50'], $read('rate=1.5/*')->fetch()->reduceToArray('rate'));
        self::assertFails(InvalidArgumentException::class, '"1.555"', $read('rate=1.555/*')->fetch(...));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_type_for_an_unknown_partition_is_refused(Format $format): void
    {
        $this->plant($format, 'year=2024/f.ext');
        $source = $format->from($this->path())->partitionTypes(partition_types(yaer: type_integer()));

        self::assertFails(InvalidArgumentException::class, ['"yaer"', 'one of: year'], $source->schema(...));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_run_is_no_part_of_a_placeholder(Format $format): void
    {
        $this->plant($format, 'date=1/sales-a1b2c3d4e5f6a7b8.ext', 'date=1/sales.ext');
        $frame = $this->read($format, 'date=*/{department}.ext');

        self::assertSame(['sales', 'sales'], $frame->fetch()->reduceToArray('department'));
        self::assertSame(
            [['id' => 2, 'date' => '1', 'department' => 'sales'], ['id' => 1, 'date' => '1', 'department' => 'sales']],
            $frame
                ->filter(ref('department')->equals(lit('sales')))
                ->fetch()
                ->toArray(),
        );
    }

    public function test_path_partitions_come_from_paths_alone(): void
    {
        $path = $this->file('date=1/department=sales/f.csv', '"never opened');
        $this->file('date=2/department=sales/f.csv', '');
        $filesystem = new WatchedFilesystem();
        $frame = self::flow()->read(from_path_partitions($this->path('date=*/department=*/*.csv'), $filesystem));
        $partitions = ['date' => '1', 'department' => 'sales'];

        self::assertSame(
            [['path' => "file://{$path}", 'partitions' => $partitions, ...$partitions]],
            $frame->filter(ref('date')->equals('1'))->fetch()->toArray(),
        );
        self::assertNotContains($this->path('date=2'), $filesystem->pathsOf('names'));
        self::assertSame(2, $frame->count());
    }

    public function test_files_lists_names_and_keeps_metadata_files(): void
    {
        $path = $this->file('a.b.txt', '');
        array_map(fn(string $name) => $this->file($name, ''), ['_metadata', '_common_metadata', '_SUCCESS', '.crc']);
        $rows = self::flow()
            ->read(files($this->path('*')))
            ->fetch();

        self::assertSame(['_common_metadata', '_metadata', 'a.b.txt'], $rows->reduceToArray('base_name'));
        self::assertSame([null, null, 'txt'], $rows->reduceToArray('extension'));
        self::assertSame([$path, 'file', 'a.b', 'a.b.txt', true, false, 'txt'], array_values($rows->values(2)));
    }
}
