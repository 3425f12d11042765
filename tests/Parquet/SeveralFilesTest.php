<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Rows;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\partition_by;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

final class SeveralFilesTest extends ParquetTestCase
{
    public function test_columns_match_by_name(): void
    {
        $this->parquet('a', [['x' => 1, 'y' => 2]]);
        $this->parquet('b', [['y' => 4, 'x' => 3]]);

        self::assertSame([['x' => 1, 'y' => 2], ['x' => 3, 'y' => 4]], self::rows($this->path()));
        self::assertSame([4], self::read($this->path())->filter(ref('x')->equals(3))->fetch()->reduceToArray('y'));
    }

    public static function widenings(): iterable
    {
        $day = new DateTimeImmutable('2024-01-02 UTC');
        $noon = $day->setTime(12, 0);

        yield 'integer, float' => [type_integer(), 1, type_float(), 1.5, 'float', [1.0, 1.5]];
        yield 'date, datetime' => [
            type_date(),
            $day,
            type_datetime(),
            $noon,
            type_datetime()->toString(),
            [$day, $noon],
        ];
        yield 'decimals' => [
            type_decimal(5, 1),
            '1234.5',
            type_decimal(4, 3),
            '1.234',
            type_decimal(7, 3)->toString(),
            ['1234.500', '1.234'],
        ];
        yield 'required, nullable' => [type_integer(), 1, type_optional(type_integer()), null, '?integer', [1, null]];
        yield 'lists' => [
            type_list(type_integer()),
            [1],
            type_list(type_float()),
            [1.5],
            'list<float>',
            [[1.0], [1.5]],
        ];
        yield 'fields in another order' => [
            type_structure(['a' => type_integer(), 'b' => type_integer()]),
            ['a' => 1, 'b' => 2],
            type_structure(['b' => type_integer(), 'a' => type_integer()]),
            ['b' => 4, 'a' => 3],
            type_structure(['a' => type_integer(), 'b' => type_integer()])->toString(),
            [['a' => 1, 'b' => 2], ['a' => 3, 'b' => 4]],
        ];
    }

    /** @dataProvider widenings */
    #[DataProvider('widenings')]
    public function test_types_widen_where_nothing_is_lost(
        Type $first,
        mixed $a,
        Type $second,
        mixed $b,
        string $type,
        array $values,
    ): void {
        $this->column('a', $first, [$a]);
        $this->column('b', $second, [$b]);

        foreach ([false, true] as $union) {
            $source = from_parquet($this->path())->unionByName($union);

            self::assertSame(['value' => $type], self::types($source));
            self::assertSame(self::plain($values), self::plain(array_column(self::rows($source), 'value')));
        }
    }

    public function test_filter_prunes_rightly_in_a_widened_file(): void
    {
        $this->column('a', type_decimal(3, 0), ['5']);
        $this->column('b', type_decimal(3, 2), ['0.05']);

        self::assertSame(
            [['value' => '5.00']],
            self::read($this->path())->filter(ref('value')->greaterThan(1))->fetch()->toArray(),
        );
    }

    public function test_integer_that_a_float_cannot_hold_is_not_rounded(): void
    {
        $path = $this->column('a', type_integer(), [2 ** 53 + 1]);
        $this->column('b', type_float(), [1.5]);

        self::assertFails(Exception::class, [$path, '"value"'], fn() => self::rows($this->path()));
    }

    public static function unlikeFiles(): iterable
    {
        yield 'narrower' => [['x' => 3], ['x' => 3, 'y' => null]];
        yield 'wider' => [['x' => 3, 'y' => 4, 'z' => 5], ['x' => 3, 'y' => 4, 'z' => 5]];
        yield 'another type' => [['x' => 3, 'y' => 'four'], ['x' => 3, 'y' => 'four']];
    }

    /** @dataProvider unlikeFiles */
    #[DataProvider('unlikeFiles')]
    public function test_file_with_other_columns_is_united_by_name(array $row, array $united): void
    {
        $this->parquet('a', [['x' => 1, 'y' => 2]]);
        $this->parquet('b', [$row]);

        self::assertSame($united, self::rows($this->path())[1]);
        self::assertSame($united, self::rows(from_parquet($this->path())->unionByName())[1]);
        self::assertSame([['x' => 1], ['x' => 3]], self::rows(from_parquet($this->path(), ['x'])));
    }

    public function test_chosen_column_may_be_in_a_late_file_only(): void
    {
        foreach (range(10, 21) as $id) {
            $this->column("{$id}", type_integer(), [$id]);
        }

        $this->parquet('late', [['other' => 'x']]);

        self::assertSame(
            [...array_fill(0, 12, null), 'x'],
            array_column(self::rows(from_parquet($this->path(), ['other'])), 'other'),
        );
    }

    public function test_union_gives_null_for_a_missing_column_also_to_filters(): void
    {
        $this->parquet('a', [['id' => 1, 'old' => 'x']]);
        $this->parquet('b', [['new' => 2.5, 'id' => 2]]);
        $source = from_parquet($this->path())->unionByName();

        self::assertSame(
            [['id' => 1, 'old' => 'x', 'new' => null], ['id' => 2, 'old' => null, 'new' => 2.5]],
            self::rows($source),
        );
        self::assertSame([1], self::read($source)->filter(ref('new')->isNull())->fetch()->reduceToArray('id'));
        self::assertSame([['new' => null], ['new' => 2.5]], self::read($source)->select('new')->fetch()->toArray());
        self::assertSame([['new' => null], ['new' => 2.5]], self::rows($source->withColumns(['new'])));
    }

    public function test_offset_and_limit_count_through_a_file_that_is_cast(): void
    {
        $this->column('a', type_string(), ['a', 'b']);
        $this->column('b', type_integer(), [1, 2, 3]);
        $this->column('c', type_string(), ['c', 'd']);
        $source = from_parquet($this->path())->unionByName();

        foreach (range(0, 7) as $offset) {
            self::assertSame(
                array_slice(['a', 'b', '1', '2', '3', 'c', 'd'], $offset, 2),
                self::read($source)->offset($offset)->limit(2)->fetch()->reduceToArray('value'),
            );
        }
    }

    public function test_chosen_columns_come_in_the_order_given(): void
    {
        $path = $this->parquet('key=k/a', [['x' => 1, 'y' => 2, 'z' => 3]]);

        self::assertSame(
            [['z' => 3, 'x' => 1, 'key' => 'k']],
            self::rows(from_parquet($this->path())->withColumns(['z', 'x'])),
        );
        self::assertSame([['y' => 2, 'key' => 'k']], self::rows(from_parquet($this->path(), ['y', 'key'])));
        self::assertSame([['key' => 'k']], self::rows(from_parquet($this->path(), ['key'])));
        self::assertFails(
            InvalidArgumentException::class,
            ['"w"', 'x', 'y'],
            static fn() => self::rows(from_parquet($path, ['w'])),
        );
    }

    public function test_choosing_columns_keeps_the_type_of_a_stored_partition_column(): void
    {
        $loader = to_parquet($this->path('f.parquet'))->partitionBy(partition_by('key')->writeColumns());
        self::read(from_array([['id' => 1, 'other' => 2, 'key' => 7]]))
            ->write($loader)
            ->run();

        self::assertSame([['id' => 1, 'key' => 7]], self::rows(from_parquet($this->path(), ['id', 'key'])));
        self::assertSame([['id' => 1, 'key' => 7]], self::rows(from_parquet($this->path(), ['id'])));
    }

    public function test_chosen_columns_also_narrow_a_declared_schema(): void
    {
        $path = $this->parquet('a', [['x' => 1, 'y' => 2, 'z' => 3]]);
        $schema = schema(int_schema('x'), int_schema('y'), str_schema('z'));

        self::assertSame([['z' => '3', 'x' => 1]], self::rows(from_parquet($path, ['z', 'x'])->withSchema($schema)));
    }

    public function test_declared_schema_casts_orders_adds_and_drops(): void
    {
        $path = $this->parquet('a', [
            ['id' => 10, 'day' => '2024-01-02', 'extra' => 1],
            ['id' => 9, 'day' => null, 'extra' => 2],
        ]);
        $source = from_parquet($path)->withSchema(schema(
            date_schema('day', true),
            str_schema('id'),
            int_schema('absent', true),
        ));

        self::assertSame(
            [
                ['day' => '2024-01-02 00:00:00.000000 UTC', 'id' => '10', 'absent' => null],
                ['day' => null, 'id' => '9', 'absent' => null],
            ],
            self::plain(self::rows($source)),
        );
        // As text, 9 lies outside the bounds that the file has for the integers.
        self::assertSame(['9'], self::read($source)->filter(ref('id')->greaterThan('5'))->fetch()->reduceToArray('id'));
    }

    public function test_declared_schema_that_does_not_fit_names_file_and_column(): void
    {
        $path = $this->parquet('a', [
            ['text' => 'x', 'gap' => null, 'big' => 1000],
            ['text' => 'y', 'gap' => 1, 'big' => 1],
        ]);

        foreach ([
            int_schema('text'),
            int_schema('gap'),
            int_schema('absent'),
            decimal_schema('big', 3, 0),
            json_schema('text'),
        ] as $column) {
            self::assertFails(
                Exception::class,
                [$path, "\"{$column->name()}\""],
                static fn() => self::rows(from_parquet($path)->withSchema(schema($column))),
            );
        }
    }

    public function test_row_that_cannot_be_cast_is_counted_in_its_file_and_follows_the_good_rows(): void
    {
        $path = $this->column('a', type_string(), [...array_fill(0, 2500, '1'), 'x']);
        $frame = data_frame(self::config()->morselRows(700))
            ->read(from_parquet($path)->withSchema(schema(int_schema('value'))));
        $good = 0;

        self::assertFails(
            ColumnMismatchException::class,
            [$path, '2500'],
            static function () use ($frame, &$good): void {
                foreach ($frame->get() as $rows) {
                    $good += $rows->count();
                }
            },
        );
        self::assertSame(2500, $good);
    }

    public function test_batch_size_and_metadata_columns_hold_across_files(): void
    {
        $first = $this->column('a', type_integer(), [1, 2, 3]);
        $second = $this->column('b', type_integer(), [4, 5]);
        $batches = iterator_to_array(
            self::read(from_parquet($this->path())->withBatchSize(2)->withMetadataColumns(true))->get(),
            false,
        );

        self::assertSame([2, 2, 1], array_map(static fn(Rows $rows): int => $rows->count(), $batches));
        self::assertSame(["file://{$first}", "file://{$second}"], $batches[1]->reduceToArray('_input_file_uri'));
    }
}
