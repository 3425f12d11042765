<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_array;

final class LayoutTest extends ExcelTestCase
{
    private const TABLE = [
        ['sku', 'name', 'price'],
        ['A1',  'bolt', 1.5],
        ['A2',  'nut',  2.25],
        ['A3',  'pin',  4.0],
    ];

    public static function plainEnough(): iterable
    {
        [$names, $first, $second, $third] = self::TABLE;
        $indented = array_map(static fn(array $row): array => [null, null, ...$row], self::TABLE);

        yield 'blank rows' => [[[], $names, [], $first, [' ', ''], $second, [['formula', '']], $third, [null, '']]];
        yield 'a title' => [[['Price list'], ...self::TABLE]];
        yield 'a centred title' => [[[null, 'Price list'], ...self::TABLE]];
        yield 'a letterhead' => [[
            ['ACME Ltd'],
            ['Phone:', '555 1234'],
            ['Valid from', ['date', 45_000]],
            [],
            ...self::TABLE,
        ]];
        yield 'a margin' => [[[], ...$indented]];
        yield 'a title and a note in the margin' => [[['Price list'], [], ...$indented, [], ['Source: our own books']]];
        yield 'a blank column' => [array_map(static fn(array $row): array => [
            $row[0],
            null,
            $row[1],
            '',
            $row[2],
        ], self::TABLE)];
        yield 'notes' => [[...self::TABLE, [], ['* Prices are net'], ['Printed on Monday']]];
        yield 'a note on the right' => [[...self::TABLE, [], [null, null, null, null, 'Page 1 of 1']]];
        yield 'the header again' => [[$names, $first, $second, $names, $third]];
    }

    /** @dataProvider plainEnough */
    #[DataProvider('plainEnough')]
    public function test_table_is_found(array $rows): void
    {
        self::assertSame(self::expected(), self::rows($this->sheet($rows)));
    }

    public static function twoReadings(): iterable
    {
        $rows = array_slice(self::TABLE, 1);

        yield 'merged headings' => [[['Article', null, 'Net'], ...self::TABLE], 'line 1', 'withSkipRows', 1];
        yield 'units' => [[self::TABLE[0], [null, null, '[EUR]'], ...$rows], 'line 2', 'withSkipRowsAfterHeader', 1];
        yield 'totals' => [[...self::TABLE, ['Total', null, ['formula', 7.75]]], 'line 5', 'withSkipFooter', 1];
        yield 'totals with no label' => [[...self::TABLE, [null, null, 7.75]], 'line 5', 'withSkipFooter', 1];
        yield 'totals and a note' => [
            [...self::TABLE, [], ['Summe', null, 7.75], [], ['Source: us']],
            'withSkipFooter(2)',
            'withSkipFooter',
            2,
        ];
    }

    /** @dataProvider twoReadings */
    #[DataProvider('twoReadings')]
    public function test_row_with_two_readings_is_refused_with_the_option_that_settles_it(
        array $rows,
        string $place,
        string $option,
        int $count,
    ): void {
        self::assertFails(
            CorruptedRecordException::class,
            [$place, 'sheet "Data"', $option],
            fn() => self::rows($this->sheet($rows)),
        );
        self::assertSame(self::expected(), self::rows($this->sheet($rows)->{$option}($count)));
    }

    public function test_end_of_a_sheet_longer_than_its_sample_is_found(): void
    {
        $rows = [['id', 'amount'], ...array_map(static fn(int $id): array => [$id, $id % 7], range(1, 5000))];
        $source = fn(array ...$end) => $this->sheet([...$rows, ...$end])->inferSchema(infer_schema()->sampleSize(10));

        self::assertCount(5000, self::rows($source([], ['Exported by Jo'])));
        self::assertCount(2000, self::rows($source()->withSkipFooter(3000)));
        self::assertCount(5001, self::rows($source(['Total', 14_997])->withSkipFooter(0)));
        self::assertFails(
            CorruptedRecordException::class,
            ['line 5002', 'totals'],
            static fn() => self::rows($source(['Total', 14_997])),
        );
    }

    public function test_sheet_with_no_header(): void
    {
        $source = fn() => $this->sheet([['a', 1.5], ['b', 2.5], ['c', 7.0]]);
        $schema = schema(str_schema('key'), float_schema('value'));

        self::assertFails(CorruptedRecordException::class, 'withHeader(false)', static fn() => self::rows($source()));
        self::assertSame(['e00' => 'a', 'e01' => 1.5], self::rows($source()->withHeader(false))[0]);
        self::assertSame(
            [['key' => 'b', 'value' => 2.5]],
            self::rows($source()->withHeader(false)->withSchema($schema)->withSkipRows(1)->withSkipFooter(1)),
        );
    }

    public function test_names_are_made_distinct(): void
    {
        self::assertSame(
            [['id' => 1, 'e01' => 2, 'id_1' => 3, 2024 => 4, "two\nlines" => 5]],
            self::rows($this->sheet([
                [' id ', null, 'id', 2024, "two\nlines"],
                [1,      2,    3,    4,    5],
            ])),
        );
    }

    public function test_blank_row_of_one_column_is_null_between_others(): void
    {
        self::assertSame(
            [1, null, null, 4],
            array_column(self::rows($this->sheet([['id'], [], [1], [], [''], [4], ['']])), 'id'),
        );
    }

    public function test_empty_first_sheet_is_passed_over(): void
    {
        $path = $this->file(
            'a.xlsx',
            Zip::of(HandMade::xlsx(['Sheet1' => [['']], 'Data' => self::TABLE, 'More' => [['x'], [1]]])),
        );

        self::assertSame(self::expected(), self::rows(from_excel($path)));
    }

    public function test_column_that_starts_after_the_sample_is_not_lost(): void
    {
        $rows = [
            ['id', 'name'],
            ...array_map(static fn(int $id): array => [$id, 'x'], range(1, 20)),
            [21, 'y', null, 'late'],
        ];
        $source = fn() => $this->sheet($rows)->inferSchema(infer_schema()->sampleSize(5));
        $rejects = [];

        self::assertSame(['id' => 21, 'name' => 'y', 'e03' => 'late'], self::rows($source())[20]);
        self::assertCount(20, self::rows($source()->withCorruptedRecords(to_array($rejects))));
        self::assertStringContainsString('column D holds "late"', $rejects[0]['reason']);
    }

    public function test_files_match_by_name(): void
    {
        $this->sheet([['id', 'name'], [1, 'a']], 'in/1.xlsx');
        $this->sheet([['Title'], [], ['price', 'id'], [2.5, 2.5]], 'in/2.xlsx');

        self::assertSame(
            [['id' => 1.0, 'name' => 'a', 'price' => null], ['id' => 2.5, 'name' => null, 'price' => 2.5]],
            self::rows(from_excel($this->path('in'))),
        );

        $this->sheet([['ID', 'name'], [3, 'c']], 'in/3.xlsx');

        self::assertFails(
            SchemaMismatchException::class,
            ['3.xlsx', 'has "ID"'],
            fn() => self::rows(from_excel($this->path('in'))),
        );
    }

    public function test_negative_counts_are_refused(): void
    {
        foreach (['withSkipRows', 'withSkipRowsAfterHeader', 'withSkipFooter', 'withMaxUnpackedBytes'] as $option) {
            self::assertFails(
                InvalidArgumentException::class,
                'but is -1',
                static fn() => from_excel('a.xlsx')->{$option}(-1),
            );
        }
    }

    private static function expected(): array
    {
        return array_map(
            static fn(array $row): array => array_combine(self::TABLE[0], $row),
            array_slice(self::TABLE, 1),
        );
    }

    public function test_cover_before_the_table_is_refused_until_a_sheet_is_named(): void
    {
        $book = fn(array $first, array $second = self::TABLE) => from_excel($this->file(
            'a.xlsx',
            Zip::of(HandMade::xlsx(['First' => $first, 'Blank' => [], 'Prices' => $second])),
        ));
        $lines = [['ACME Ltd'], ['Price list'], ['Call us']];

        foreach ([[['ACME price list']], $lines, [['ACME Ltd'], [], ['Valid', '2024'], ['Contact', 'Bob']]] as $cover) {
            self::assertFails(
                CorruptedRecordException::class,
                ['sheet "First"', 'cover', 'sheet "Prices"', 'withSheetName()'],
                static fn() => self::rows($book($cover)),
            );
        }

        self::assertCount(3, self::rows($book($lines)->withSheetName('Prices')));
        self::assertCount(2, self::rows($book($lines)->withSheetName('First')));
        self::assertCount(2, self::rows($book($lines, $lines)));
        self::assertSame([['sku' => 'A1']], self::rows($book([['sku'], ['A1']])));
        self::assertCount(1, self::rows($book([['sku', 'full name'], ['A1', 'hex bolt']])));
    }
}
