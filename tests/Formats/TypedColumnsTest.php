<?php

declare(strict_types=1);

namespace Flow\Tests\Formats;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\IO\Extractor;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\to_array;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_string;

/** `withTypes()` */
final class TypedColumnsTest extends FlowTestCase
{
    private const ROWS = [['id' => 1, 'price' => 10.5, 'zip' => 1234], ['id' => 2, 'price' => null, 'zip' => 80]];

    public static function formats(): iterable
    {
        yield 'csv' => ['Flow\ETL\Adapter\CSV\%s_csv', 'csv'];
        yield 'json' => ['Flow\ETL\Adapter\JSON\%s_json', 'json'];
        yield 'json lines' => ['Flow\ETL\Adapter\JSON\%s_json_lines', 'jsonl'];
        yield 'floe' => ['Flow\Floe\DSL\%s_floe', 'floe'];
        yield 'parquet' => ['Flow\ETL\Adapter\Parquet\%s_parquet', 'parquet'];
        yield 'array' => ['', ''];
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_the_named_columns_get_their_types_and_the_others_are_found(
        string $function,
        string $extension,
    ): void {
        if ($extension === 'parquet') {
            self::requireExtension();
        }

        $path = $this->path("t.{$extension}");
        $source = static fn() => $function === '' ? from_array(self::ROWS) : sprintf($function, 'from')($path);

        if ($function !== '') {
            self::flow()->read(from_array(self::ROWS))->write(sprintf($function, 'to')($path))->run();
        }

        $rows = self::flow()
            ->read($source()->withTypes(['price' => type_decimal(12, 2), 'zip' => 'string']))
            ->fetch();

        self::assertSame(
            [['id' => 1, 'price' => '10.50', 'zip' => '1234'], ['id' => 2, 'price' => null, 'zip' => '80']],
            $rows->toArray(),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            'Did you mean "price"?',
            self::flow()->read($source()->withTypes(['prise' => type_string()]))->fetch(...),
        );
        self::assertFails(
            Exception::class,
            ['"price"', '10.5'],
            self::flow()->read($source()->withTypes(['price' => type_integer()]))->fetch(...),
        );
    }

    public function test_a_cell_is_read_as_the_type_and_not_cast_to_it(): void
    {
        $csv = $this->file(
            't.csv',
            "n;code;price;day;at\n1,5;1.10;1.200,50;31/01/2024;2024-01-31 10:00:00\nNA;1e3;NA;01/02/2024;\n",
        );
        $rows = self::rows(from_csv($csv)->withTypes([
            'code' => type_string(),
            'price' => type_decimal(12, 2),
            'day' => type_date(),
            'at' => type_datetime('Europe/Berlin'),
        ]));

        self::assertSame(
            [
                [
                    'n' => 1.5,
                    'code' => '1.10',
                    'price' => '1200.50',
                    'day' => '2024-01-31',
                    'at' => '2024-01-31T10:00:00+01:00',
                ],
                ['n' => null, 'code' => '1e3', 'price' => null, 'day' => '2024-02-01', 'at' => null],
            ],
            $rows,
        );
        self::assertSame(
            [['x' => '0.10000000000000000001', 'on' => '2024-01-31']],
            self::rows(from_json_lines($this->file('t.jsonl', '{"x": 0.10000000000000000001, "on": "2024-01-31"}'))
                ->withTypes(['x' => type_decimal(21, 20)])
                ->withTypes(['on' => type_date()])),
        );
    }

    public function test_the_other_columns_still_widen_and_a_typed_one_does_not(): void
    {
        $csv = $this->file('t.csv', "a,b\n1,007\n2.5,8\n");
        $source = static fn(string $column) => from_csv($csv)->inferSchema(infer_schema()->sampleSize(1))->withTypes([
            $column => type_integer(),
        ]);
        $rejects = [];

        self::assertSame([['a' => 1.0, 'b' => 7], ['a' => 2.5, 'b' => 8]], self::rows($source('b')));
        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', 'declared type'],
            static fn() => self::rows($source('a')),
        );
        self::assertCount(1, self::rows($source('a')->withCorruptedRecords(to_array($rejects))));
        self::assertSame([3], array_column($rejects, 'line'));
    }

    public function test_a_partition_column_takes_a_type_too(): void
    {
        $this->file('set/month=09/part.csv', "n\n1\n");

        self::assertSame(
            [['n' => 1, 'month' => 9]],
            self::rows(from_csv($this->path('set'))->withTypes(['month' => 'integer'])),
        );
    }

    public function test_types_come_by_name(): void
    {
        foreach ([[type_string()], ['a' => 1]] as $types) {
            self::assertFails(
                InvalidArgumentException::class,
                "as in withTypes(['price'",
                static fn() => from_array([])->withTypes($types),
            );
        }
    }

    private static function rows(Extractor $source): array
    {
        return self::flow()->read($source)->fetch()->jsonSerialize();
    }
}
