<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

use DateInterval;
use DateTimeImmutable;
use Flow\ETL\Adapter\Excel\IO\Extractor\ExcelReader;
use Flow\ETL\Adapter\Excel\IO\Loader\CellStyler;
use Flow\ETL\Adapter\Excel\IO\Loader\ExcelWriter;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Loader;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Schema\Definition;
use Flow\Tests\Support\OrdinaryValues;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\ETL\Adapter\Excel\DSL\is_valid_excel_sheet_name;
use function Flow\ETL\Adapter\Excel\DSL\to_excel;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\when;
use function Flow\Types\DSL\type_decimal;

final class WriterTest extends ExcelTestCase
{
    public static function kinds(): iterable
    {
        yield 'XLSX' => ['a.xlsx'];
        yield 'ODS' => ['a.ods'];
    }

    /** @dataProvider kinds */
    #[DataProvider('kinds')]
    public function test_cells_are_typed_and_what_a_number_would_round_is_text(string $name): void
    {
        $row = [
            'integer' => 2 ** 53,
            'wide' => -2 ** 53 - 1,
            'float' => 0.1 + 0.2,
            'boolean' => false,
            'formula' => '=SUM(A1:A2)',
            'text' => "  a\t<b>  & \"c\"\r\n_x0041_ ",
            'moment' => new DateTimeImmutable('2024-07-01 10:00:05.123456 Europe/Warsaw'),
            'early' => new DateTimeImmutable('1900-02-28 06:00 UTC'),
            'time' => new DateInterval('PT26H5M'),
            'list' => [1, 2],
            'backed' => Size::Large,
            'unit' => ExcelWriter::ODS,
        ];
        self::flow()
            ->read(from_array([$row]))
            ->withColumn('price', lit('19.90')->cast(type_decimal(38, 18)))
            ->withColumn('long', lit('1234567890123456.5')->cast(type_decimal(38, 1)))
            ->write(to_excel($this->path($name)))
            ->run();

        self::assertSame(
            [[
                ...$row,
                'wide' => '-9007199254740993',
                'moment' => '2024-07-01T10:00:05.123456+00:00',
                'early' => '1900-02-28T06:00:00+00:00',
                'time' => '26:05:00',
                'backed' => 'L',
                'unit' => 'ODS',
                'price' => 19.9,
                'long' => '1234567890123456.5',
            ]],
            self::rows(from_excel($this->path($name))),
        );
    }

    /** @dataProvider kinds */
    #[DataProvider('kinds')]
    public function test_column_names_the_sheets(string $name): void
    {
        $rows = array_map(
            static fn(?string $shop, int $id): array => ['shop' => $shop, 'id' => $id],
            ['R&D', null, 'Łódź', 'R&D', ''],
            range(1, 5),
        );
        $this->write($rows, to_excel($this->path($name))->withSheetNameFromColumn('shop'));
        $this->write([[
            'year' => 2024,
            'id' => 1,
        ]], to_excel($this->path("year-{$name}"))->withSheetNameFromColumn('year'));
        $source = from_excel($this->path($name));

        self::assertSame(['R&D', 'Sheet1', 'Łódź'], $source->sheetNames());
        self::assertSame([['id' => 1], ['id' => 4]], self::rows($source));
        self::assertSame([['id' => 2], ['id' => 5]], self::rows($source->withSheetName('Sheet1')));
        self::assertSame(['2024'], from_excel($this->path("year-{$name}"))->sheetNames());
    }

    public function test_header_is_bold_and_frozen_and_columns_fit(): void
    {
        $this->write([[
            'a' => str_repeat('x', 30),
            'b' => str_repeat('x', 300),
            'c' => '=1+1',
        ]], to_excel($this->path('a.xlsx')));
        ['xl/worksheets/sheet1.xml' => $sheet, 'xl/styles.xml' => $styles] = Zip::parts($this->path('a.xlsx'));
        preg_match_all('/ width="(\d+)/', $sheet, $widths);

        self::assertMatchesRegularExpression('/<pane ySplit="1" [^>]*state="frozen"/', $sheet);
        self::assertMatchesRegularExpression('/<c r="A1" s="1"/', $sheet);
        self::assertStringContainsString('<font><b/>', $styles);
        self::assertStringNotContainsString('<f>', $sheet);
        self::assertSame(['32', '60', '9'], $widths[1]);
    }

    public function test_options(): void
    {
        $loader = to_excel($this->path('a.xlsx'))
            ->withSheetName('Orders')
            ->withHeader(false)
            ->withDateFormat('dd.mm.yyyy')
            ->withDateTimeFormat('d mmm yy "at" h:mm AM/PM')
            ->withTimeFormat('%hh %Im');
        self::flow()
            ->read(OrdinaryValues::source())
            ->select('date', 'datetime', 'time')
            ->limit(1)
            ->write($loader)
            ->run();
        $this->write([['id' => 1]], to_excel($this->path('a.bin'))->withWriter(ExcelWriter::ODS));
        $parts = Zip::parts($this->path('a.xlsx'));

        self::assertSame(
            [['e00' => '2024-02-29', 'e01' => '2024-02-29T12:30:05+00:00', 'e02' => '8h 30m']],
            self::rows(from_excel($this->path('a.xlsx'))->withSheetName('Orders')->withHeader(false)),
        );
        self::assertStringContainsString('"dd.mm.yyyy"', $parts['xl/styles.xml']);
        self::assertStringContainsString('h:mm AM/PM', $parts['xl/styles.xml']);
        self::assertStringNotContainsString('<pane', $parts['xl/worksheets/sheet1.xml']);
        self::assertSame([['id' => 1]], self::rows(from_excel($this->path('a.bin'))->withReader(ExcelReader::ODS)));
    }

    public function test_ordinary_columns_are_written_by_the_engine(): void
    {
        $rows = OrdinaryValues::source(['list', 'map', 'structure']);
        $plan = self::flow()
            ->read($rows)
            ->write(to_excel($this->path('a.xlsx')))
            ->explain()
            ->toString(Stage::execution);

        self::assertSame(self::backend()->isNative(), str_contains($plan, 'Runs: natively'));
    }

    public static function unwritable(): iterable
    {
        yield 'long text' => ['a.xlsx', ['ok', str_repeat('😀', 16_384)], 'in row 1 has more than 32,767 characters'];
        yield 'bytes' => ['a.xlsx', ["\xFF"], 'not valid UTF-8'];
        yield 'control character' => ['a.ods', ["\x07"], 'control character'];
        yield 'old date' => ['a.xlsx', [new DateTimeImmutable('1899-12-31 UTC')], 'outside the years 1900 to 9999'];
    }

    public function test_name_of_an_archive_is_refused(): void
    {
        self::assertFails(InvalidArgumentException::class, 'compressed already', static fn() => to_excel('a.xlsx.gz'));
    }

    /** @dataProvider unwritable */
    #[DataProvider('unwritable')]
    public function test_value_that_no_cell_holds_is_refused_and_leaves_nothing(
        string $name,
        array $values,
        string $reason,
    ): void {
        $rows = array_map(static fn(mixed $value): array => ['v' => $value], $values);

        self::assertFails(
            WriteException::class,
            ['Column "v"', $reason],
            fn() => $this->write($rows, to_excel($this->path($name))),
        );
        self::assertSame(['.', '..'], scandir($this->path()));
    }

    /** @group once */
    #[Group('once')]
    public function test_sheet_takes_its_last_row_and_no_more(): void
    {
        $blank = fn(int $rows, string $name) => self::flow()
            ->read(from_sequence_number('id', 1, $rows))
            ->withColumn('id', when(ref('id')->equals($rows), ref('id')))
            ->write(to_excel($this->path($name)))
            ->run();
        $blank(1_048_575, 'full.xlsx');

        self::assertStringContainsString(
            '<c r="A1048576"><v>1048575<',
            Zip::parts($this->path('full.xlsx'))['xl/worksheets/sheet1.xml'],
        );
        self::assertFails(
            WriteException::class,
            ['1,048,576 rows', 'withMaxRowsPerFile()'],
            static fn() => $blank(1_048_576, 'over.xlsx'),
        );
        self::assertFileDoesNotExist($this->path('over.xlsx'));
    }

    public function test_sheet_names_are_judged_alike_everywhere(): void
    {
        $good = ['a', str_repeat('ż', 31), "Jo's 😀"];
        $bad = [str_repeat('x', 32), str_repeat('😀', 16), "'a", "a'", "a\n", ...str_split('/\\*?:[]')];
        $rows = array_map(static fn(string $name): array => ['name' => $name, 'id' => 1], [...$good, ...$bad, '']);
        $valid = self::flow()
            ->read(from_array($rows))
            ->filter(is_valid_excel_sheet_name(ref('name')));
        $valid->write(to_excel($this->path('a.xlsx'))->withSheetNameFromColumn('name'))->run();
        $byColumn = fn(string ...$names) => $this->write(array_map(static fn(string $name): array => [
            'name' => $name,
            'id' => 1,
        ], $names), to_excel($this->path('b.xlsx'))->withSheetNameFromColumn('name'));

        self::assertSame($good, from_excel($this->path('a.xlsx'))->sheetNames());
        self::assertFails(
            WriteException::class,
            '"pl" and "PL" differ only in case',
            static fn() => $byColumn('pl', 'PL'),
        );

        foreach ($bad as $name) {
            self::assertFails(
                InvalidArgumentException::class,
                'cannot name a sheet',
                static fn() => to_excel('a.xlsx')->withSheetName($name),
            );
            self::assertFails(WriteException::class, 'cannot name a sheet', static fn() => $byColumn($name));
        }
    }

    public function test_settings_that_cannot_work_are_refused(): void
    {
        $to = fn(string $name = 'a.xlsx') => to_excel($this->path($name));
        $styler = new class implements CellStyler {
            public function style(
                mixed $value,
                Definition $definition,
                int $rowNumber,
                int $columnIndex,
                string $sheetName,
            ): ?object {
                return null;
            }
        };
        $wide = array_fill_keys(array_map(static fn(int $id): string => "c{$id}", range(0, 16_384)), 1);

        foreach ([
            ['not both', static fn() => $to()->withSheetName('a')->withSheetNameFromColumn('b')],
            ['not both', static fn() => $to()->withSheetNameFromColumn('b')->withSheetName('a')],
            ['no date format of Excel', static fn() => $to()->withDateFormat('Y-m-d')],
            ['no date format of Excel', static fn() => $to()->withDateTimeFormat('yyyy-mm-dd H:i:s')],
            ['End the name with .xlsx', static fn() => $to('a.xls')],
            ['End the name with .ods', static fn() => $to()->withWriter(ExcelWriter::ODS)],
            ['OpenSpout', static fn() => $to()->withHeaderStyle($styler)],
            ['OpenSpout', static fn() => $to()->withWriterOptions($styler)],
            ['OpenSpout', static fn() => $to()->withCellStyler($styler)],
            ['do not apply to ODS', fn() => $this->write([['a' => 1]], $to('a.ods')->withDateFormat('dd.mm.yy'))],
            ['no column is left', fn() => $this->write([['a' => 'x']], $to()->withSheetNameFromColumn('a'))],
            ['"shop"', fn() => $this->write([['a' => 'x']], $to()->withSheetNameFromColumn('shop'))],
            ['Rename the column', fn() => $this->write([["\xFF" => 1]], $to())],
            ['16385 columns', static fn() => $to()->bind(schema(...array_map(int_schema(...), array_keys($wide))))],
        ] as [$reason, $action]) {
            self::assertFails(InvalidArgumentException::class, $reason, $action);
        }
    }

    private function write(array $rows, Loader $loader): void
    {
        self::flow()->read(from_array($rows))->write($loader)->run();
    }
}
