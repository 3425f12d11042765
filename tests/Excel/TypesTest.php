<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

use Flow\ETL\Adapter\Excel\IO\Extractor\ExcelExtractor;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\IO\Extractor;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\to_array;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_time_zone;

final class TypesTest extends ExcelTestCase
{
    private const UUID = '6ba7b810-9dad-41d1-80b4-00c04fd430c8';

    public static function inferred(): iterable
    {
        yield 'whole numbers' => [[1.0, -2, 2 ** 53], 'integer', [1, -2, 2 ** 53]];
        yield 'past 2^53' => [[1, 1e17], 'float', [1.0, 1e17]];
        yield 'markers' => [[1, 'N/A', ['error', '#DIV/0!'], ' ', '-'], 'integer', [1, null, null, null, null]];
        yield 'markers in text' => [['a', 'N/A', ['error', '#N/A'], ''], 'string', ['a', 'N/A', null, null]];
        yield 'text that looks typed' => [
            ['1', '2.5', 'true', '2024-01-01'],
            'string',
            ['1', '2.5', 'true', '2024-01-01'],
        ];
        yield 'codes' => [[1001, '007', 5_901_234_123_457], 'string', ['1001', '007', '5901234123457']];
        yield 'all kinds' => [
            [0.1, true, ['date', 45_000.5], ['time', 0.25]],
            'string',
            ['0.1', 'true', '2023-03-15 12:00:00', '06:00:00'],
        ];
        yield 'formulas' => [[['formula', 2.5], ['formula', '']], 'float', [2.5, null]];
        yield 'infinity' => [[1, 'INF'], 'float', [1.0, INF]];
        yield 'around the leap day of 1900' => [
            [['date', 1], ['date', 59], ['date', 61], ['date', -2], ['date', 0], ['date', 2_958_465]],
            'date',
            ['1900-01-01', '1900-02-28', '1900-03-01', '1899-12-28', null, '9999-12-31'],
        ];
        yield 'no dates' => [[['date', 60], ['date', 20_240_101]], 'string', ['1900-02-29', '20240101']];
        yield 'fifteen digits' => [
            [
                ['date', 45_351.520_891_203_7],
                ['date', 45_351],
            ],
            'datetime',
            ['2024-02-29T12:30:05+00:00', '2024-02-29'],
        ];
        yield 'ISO cells' => [
            [
                ['iso', '2024-02-29T12:30:05.123456789'],
                ['iso', '2024-03-01'],
            ],
            'datetime',
            ['2024-02-29T12:30:05.123456+00:00', '2024-03-01'],
        ];
        yield 'a day of shifts' => [
            [['time', 0], ['time', 0.75], ['time', 1]],
            'time',
            ['00:00:00', '18:00:00', '24:00:00'],
        ];
        yield 'durations' => [
            [['span', 2.5], ['span', -0.125], ['iso', 'P1DT2H']],
            'time',
            ['60:00:00', '-03:00:00', '26:00:00'],
        ];
        yield 'uuid' => [[self::UUID], 'uuid', [self::UUID]];
        yield 'json' => [['{"a":1}', '[2]'], 'json', [['a' => 1], [2]]];
    }

    /** @dataProvider inferred */
    #[DataProvider('inferred')]
    public function test_cells_decide_the_type(array $cells, string $type, array $values): void
    {
        self::assertSame($type, self::types($this->column($cells))['value']);
        self::assertSame($values, array_column(self::rows($this->column($cells)), 'value'));
    }

    public static function declared(): iterable
    {
        yield 'decimal' => [
            type_decimal(20, 2),
            [19.99, 0.1 + 0.2, 7, '12345678901234567.89', ['error', '#N/A']],
            ['19.99', '0.30', '7.00', '12345678901234567.89', null],
        ];
        yield 'integer' => [type_integer(), [7, '007', ' 9007199254740993 '], [7, 7, 2 ** 53 + 1]];
        yield 'string' => [type_string(), [7, 1.5, ['date', 45_000]], ['7', '1.5', '2023-03-15']];
        yield 'boolean' => [type_boolean(), [true, 'no', 1], [true, false, true]];
        yield 'date' => [
            type_date(),
            [['date', 45_000], '2024-01-31', '31 Jan 2024'],
            ['2023-03-15', '2024-01-31', '2024-01-31'],
        ];
        yield 'zone' => [
            type_datetime('Europe/Warsaw'),
            [['date', 45_474.5], '2024-01-01T00:00:00Z'],
            ['2024-07-01T12:00:00+02:00', '2024-01-01T01:00:00+01:00'],
        ];
        yield 'list' => [type_list(type_integer()), ['[1,2]', null], [[1, 2], null]];
        yield 'time zone' => [type_time_zone(), ['Europe/Warsaw'], ['Europe/Warsaw']];
    }

    /** @dataProvider declared */
    #[DataProvider('declared')]
    public function test_declared_type_takes_text_too(Type $type, array $cells, array $values): void
    {
        self::assertSame($values, array_column(
            self::rows($this->column($cells)->withTypes(['value' => $type])),
            'value',
        ));
    }

    public function test_nothing_is_rounded_to_fit(): void
    {
        foreach ([
            [type_decimal(5, 2), 1.005],
            [type_decimal(5, 2), 1000],
            [type_integer(), 1.5],
            [type_date(), ['date', 45_000.5]],
            [type_date(), 45_000],
        ] as [$type, $cell]) {
            $source = $this->column([$cell])->withTypes(['value' => $type]);

            self::assertFails(
                CorruptedRecordException::class,
                ['line 2', 'does not fit its declared type'],
                static fn() => self::rows($source),
            );
        }
    }

    public function test_types_that_change_after_the_sample_widen(): void
    {
        $rows = [['a', 'b', 'c', 'd'], ...array_fill(0, 3000, [
                1,
                2,
                null,
                ['date', 45_000],
            ]), [1.5, 'x', 3, ['date', 45_000.5]]];
        $source = $this->sheet($rows)->withSkipFooter(0)->inferSchema(infer_schema()->sampleSize(100));

        self::assertSame(['a' => 'float', 'b' => 'string', 'c' => 'integer', 'd' => 'datetime'], self::types($source));
        self::assertFails(
            CorruptedRecordException::class,
            ['line 3002', 'column "a" holds "1.5"', 'everyRow()'],
            static fn() => iterator_to_array(self::flow()->read($source)->get()),
        );
    }

    public function test_sample_too_large_to_keep_is_read_again(): void
    {
        $parts = HandMade::xlsx([
            'Data' => [['id', 'text'], ...array_map(static fn(int $id): array => [$id, ['shared', 0]], range(1, 1500))],
        ]);
        $parts['xl/sharedStrings.xml'] = '<sst><si><t>' . str_repeat('x', 30_000) . '</t></si></sst>';
        $ids = self::flow()
            ->read(from_excel($this->file('a.xlsx', Zip::of($parts))))
            ->select('id');

        self::assertSame(range(1, 1500), $ids->fetch()->reduceToArray('id'));
    }

    public function test_inference_takes_its_options(): void
    {
        self::assertSame(
            ['id' => 'string', 'value' => 'string'],
            self::types($this->column([1.5])->inferSchema(infer_schema()->allStrings())),
        );
    }

    public function test_numbers_kept_as_text_are_not_sorted_as_text(): void
    {
        $sorted = fn() => self::flow()
            ->read($this->column([100, 9, 'ask']))
            ->sortBy('value')
            ->fetch();

        self::assertFails(Exception::class, '"ask" in row 4', $sorted);
    }

    public function test_options_for_missing_values(): void
    {
        $values = static fn(Extractor $source): array => array_column(self::rows($source), 'value');
        $unsaved = fn() => $this->column([1, ['formula', null]]);

        self::assertSame([1, null, null], $values($this->column([1, 'ask', -999])->withNullValues('ask', '-999')));
        self::assertSame(['a', '', ''], $values($this->column(['a', '', null])->withConvertEmptyToNull(false)));
        self::assertSame([1, null], $values($unsaved()->withUnsavedFormulasAsNull()));
        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', 'saved without its value'],
            static fn() => $values($unsaved()),
        );
        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', 'ends before the last column'],
            fn() => $values($this->column([1, null])->withMissingColumnsAsNull(false)),
        );
        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', 'does not allow null'],
            fn() => $values($this->column([1, null])->withSchema(schema(int_schema('value')))),
        );
        self::assertFails(
            SchemaMismatchException::class,
            'has "value" where "Value"',
            fn() => $values($this->column([1])->withSchema(schema(int_schema('Value')))),
        );
    }

    public function test_rejects_have_their_sheet_and_row(): void
    {
        $rejects = [];
        $loader = to_array($rejects);
        $source = $this->sheet([
            ['Stock'],
            [],
            ['part', 'count'],
            ['bolt', 40],
            ['nut', 'ask Jo'],
            [],
            ['pin', -1],
            ['cap', 7],
            ['rod', 2],
        ]);
        $good = self::flow()
            ->read($source->withCorruptedRecords($loader))
            ->check(['negative' => ref('count')->greaterThan(0)], rejects: $loader)
            ->select('part');

        self::assertSame(['bolt', 'cap', 'rod'], $good->fetch()->reduceToArray('part'));
        self::assertSame([5, 7], array_column($rejects, 'line'));
        self::assertSame(array_fill(0, 2, "file://{$this->path('a.xlsx')}"), array_column($rejects, 'uri'));
        self::assertSame(['nut', 'ask Jo'], $rejects[0]['fields']);
        self::assertSame(
            'in sheet "Data", column "count" holds "ask Jo", which does not fit its inferred type, integer',
            $rejects[0]['reason'],
        );
    }

    public function test_with_rejects_a_column_that_starts_late_gets_its_type(): void
    {
        $rejects = [];
        $source = $this->column([...array_fill(0, 20, null), 5])->inferSchema(infer_schema()->sampleSize(3));

        self::assertSame(5, self::rows($source->withCorruptedRecords(to_array($rejects)))[20]['value']);
        self::assertSame([], $rejects);
    }

    private function column(array $cells): ExcelExtractor
    {
        $rows = array_map(static fn(mixed $cell): array => [1, $cell], $cells);

        return $this
            ->sheet([['id', 'value'], ...$rows])
            ->withSkipRows(0)
            ->withSkipFooter(0);
    }

    public function test_zero_in_a_workbook_that_asks_to_be_calculated_is_no_result(): void
    {
        $read = function (string $flag, int ...$results) {
            $rows = array_map(static fn(int $result): array => [0, ['formula', $result]], $results);
            $parts = HandMade::xlsx(['Data' => [['stock', 'value'], ...$rows]]);
            $parts['xl/workbook.xml'] = str_replace(
                '</workbook>',
                "<calcPr fullCalcOnLoad=\"{$flag}\"/></workbook>",
                $parts['xl/workbook.xml'],
            );

            return from_excel($this->file('a.xlsx', Zip::of($parts)));
        };

        self::assertFails(
            CorruptedRecordException::class,
            ['line 2', '"value"', 'saved without its value'],
            static fn() => self::rows($read('1', 0, 0)),
        );
        self::assertSame([['stock' => 0, 'value' => null]], self::rows($read('true', 0)->withUnsavedFormulasAsNull()));
        self::assertSame([5, 0], array_column(self::rows($read('1', 5, 0)), 'value'));
        self::assertSame([0, 0], array_column(self::rows($read('0', 0, 0)), 'value'));
    }
}
