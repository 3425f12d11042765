<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;

final class RegionalNumbersTest extends CSVTestCase
{
    public static function settledColumns(): array
    {
        return [
            'decimal commas' => [['1,5', ' -12,25 ', '3', ''], [1.5, -12.25, 3.0, null]],
            'a zero before the comma' => [['0,125', '1,250'], [0.125, 1.25]],
            'four digits before the comma' => [['1234,567', '1,250'], [1234.567, 1.25]],
            'thousands points' => [
                ['1.234,50', '2.000', '7'],
                [1234.5,     2000.0,  7.0],
            ],
            'thousands points in integers' => [
                ['1.200.300', '2.000', '7'],
                [1_200_300,   2000,    7],
            ],
            'thousands commas' => [
                ['1,234.50', '2,000', '0.5'],
                [1234.5,     2000.0,  0.5],
            ],
            'thousands commas in integers' => [['-1,200,300', '2,000'], [-1_200_300, 2000]],
            'a decimal point in another cell' => [
                ['1.234', '2,000', '1.5'],
                [1.234,   2000.0,  1.5],
            ],
            'a decimal comma in another cell' => [['1.234', '2,5'], [1234.0, 2.5]],
            'lakhs' => [
                ['12,34,567', '1,000'],
                [1_234_567,   1000],
            ],
            'spaces' => [
                ['1 234,5', "2\u{A0}000", "3\u{202F}000"],
                [1234.5,    2000.0,       3000.0],
            ],
            'spaces in integers' => [['1 234', '56'], [1234, 56]],
            'apostrophes' => [
                ["1'234.5", "2\u{2019}000"],
                [1234.5,    2000.0],
            ],
            'a typographic minus' => [["\u{2212}5,25", '1'], [-5.25, 1.0]],
            'an integer that a float would round' => [
                ['9.007.199.254.740.993', '0,5'],
                ['9007199254740993.0',    '0.5'],
            ],
            'brackets' => [['(1,250.75)', '40', '(3)'], [-1250.75, 40.0, -3.0]],
            'only brackets' => [['(0.75)', '(3)'], [-0.75, -3.0]],
            'a trailing minus' => [['7,25-', '8'], [-7.25, 8.0]],
            'full-width digits' => [['１２．５', '3'], [12.5, 3.0]],
            'no-break spaces around' => [
                ["12\u{A0}", "\u{A0}3"],
                [12,         3],
            ],
            'markers' => [
                ['2,5', 'NULL', '-',  '+4'],
                [2.5,   null,   null, 4.0],
            ],
            'exponents' => [['1E-02', '1,5E+03'], [0.01, 1500.0]],
            'settled by a later cell' => [['1.234', '1.5'], [1.234, 1.5]],
        ];
    }

    /** @dataProvider settledColumns */
    #[DataProvider('settledColumns')]
    public function test_reads_a_column_that_settles_its_spelling(array $cells, array $values): void
    {
        foreach ([';', ',', "\t"] as $separator) {
            self::assertSame($values, self::valuesOf($this->column($cells, $separator)));
            self::assertSame(array_reverse($values), self::valuesOf($this->column(array_reverse($cells), $separator)));
        }
    }

    public static function openColumns(): array
    {
        return [
            'thousands or thousandths' => [['1,234', '5', '12,000']],
            'both marks, unsettled' => [['1,234', '1.234']],
            'both decimal separators' => [['1e5', '1.5', '2,5']],
            'both kinds of grouping' => [['1,234.5', '1.234,5']],
            'uneven groups' => [['1,234.5', '12,34.5']],
            'mixed marks in a cell' => [['1 234,567.5', '1']],
            'leading zeros' => [['01,5', '2,5']],
            'beyond 64 bits' => [['9,223,372,036,854,775,808', '1']],
            'footnotes' => [['(1)', '(2)']],
            'a span of years' => [['1987', '2004-']],
            'lists' => [['1,2', '1,2,3']],
            'phone numbers' => [['601 234 567', '512 000 111']],
            'addresses' => [['192.168.100.200', '172.217.168.110']],
            'versions' => [['1.2.3', '1.10.0']],
            'money and accounts' => [['$1.50', '(2.50)', '3.50-']],
        ];
    }

    /** @dataProvider openColumns */
    #[DataProvider('openColumns')]
    public function test_keeps_any_other_column_as_text(array $cells): void
    {
        foreach ([';', ','] as $separator) {
            self::assertSame($cells, self::valuesOf($this->column($cells, $separator)));
            self::assertSame(array_reverse($cells), self::valuesOf($this->column(array_reverse($cells), $separator)));
        }
    }

    public function test_three_decimals_stay_text_where_the_file_casts_doubt_on_the_point(): void
    {
        self::assertSame([1.2, 3.0], self::valuesOf($this->csv("w,v\n1,1.200\n2,3\n")));
        self::assertSame([1.2, 3.0], self::valuesOf($this->csv("w;v\n1.5;1.200\n2;3\n")));
        self::assertSame(['1.200', '3'], self::valuesOf($this->csv("w;v\n1;1.200\n2;3\n")));
        self::assertSame(['1.200', '3'], self::valuesOf($this->csv("w\tv\n1,5\t1.200\n2\t3\n")));
    }

    public function test_a_column_that_groups_its_thousands_settles_the_others(): void
    {
        self::assertSame([4500, 3], self::valuesOf($this->csv("w;v\n2.750,5;4.500\n2;3\n")));
        self::assertSame([4500, 3], self::valuesOf($this->csv("w\tv\n2,750.5\t4,500\n2\t3\n")));
        self::assertSame(['4.500', '3'], self::valuesOf($this->csv("w;x;v\n2.750,5;0.5;4.500\n2;1;3\n")));
    }

    public function test_the_decimal_separator_settles_all_columns_or_the_named_ones(): void
    {
        $source = fn() => $this->csv("a;b;note\n1.200;3,400;1.5\n");

        self::assertSame(
            [['a' => 1200, 'b' => 3.4, 'note' => '1.5']],
            self::rows($source()->withDecimalSeparator(',')),
        );
        self::assertSame([['a' => 1.2, 'b' => 3400, 'note' => 1.5]], self::rows($source()->withDecimalSeparator('.')));
        self::assertSame(
            [['a' => 1200, 'b' => 3400, 'note' => 1.5]],
            self::rows($source()->withDecimalSeparator('.')->withDecimalSeparator(',', 'a')),
        );
    }

    public function test_a_named_column_must_exist_and_hold_numbers(): void
    {
        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', '"v"', '"1.5"'],
            fn() => self::rows($this->column(['2,5', '1.5'])->withDecimalSeparator(',', 'v')),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            'price',
            fn() => self::rows($this->column(['1'])->withDecimalSeparator(',', 'price')),
        );
        self::assertFails(
            InvalidArgumentException::class,
            '";"',
            static fn() => from_csv('a.csv')->withDecimalSeparator(';'),
        );
    }

    public function test_declared_types_need_the_decimal_separator(): void
    {
        $source = $this->csv("a;b;c\n1.200;1.200;1.234,5\n")->withSchema(schema(
            int_schema('a'),
            float_schema('b'),
            decimal_schema('c', 10, 2),
        ));

        self::assertFails(
            CorruptedRecordException::class,
            ['"1.200"', 'withDecimalSeparator()'],
            static fn() => self::rows($source),
        );
        self::assertSame(
            [['a' => 1200, 'b' => 1200.0, 'c' => '1234.50']],
            self::rows($source->withDecimalSeparator(',')),
        );
    }

    public function test_the_spelling_holds_after_the_sample(): void
    {
        $sampled = fn(string ...$cells) => $this->column($cells, ';')->inferSchema(infer_schema()->sampleSize(2));

        self::assertSame([1.5, 2.0, 1234.0], self::valuesOf($sampled('1,5', '2', '1.234')));
        self::assertSame([1234.5, 2.0, 1234.0], self::valuesOf($sampled('1,234.5', '2', '1,234')));

        foreach ([
            ['1,5',   '2', '1.5'],
            ['1.5',   '2', '1,5'],
            ['1 234', '2', '1,000'],
            ['1',     '2', '1.000'],
        ] as $cells) {
            self::assertFails(
                CorruptedRecordException::class,
                ['line 4', "\"{$cells[2]}\""],
                static fn() => self::streamed($sampled(...$cells)),
            );
        }
    }

    public function test_decimal_commas_are_no_separators_in_a_file_without_a_header(): void
    {
        self::assertSame([['e00' => 1.5, 'e01' => 2.25]], self::rows($this->csv("1,5;2,25\n")->withHeader(false)));
    }

    public function test_decimal_commas_are_no_separators_in_a_file_of_one_column(): void
    {
        self::assertSame([1.5, 2.0, -1234.25], self::valuesOf($this->csv("v\r\n1,5\r\n2\r\n-1.234,25\r\n")));
        self::assertSame(
            [1.5, null],
            self::valuesOf($this->csv("v\n1,5\nNA\n")->withNullValues('NA')->withSeparator(';')),
        );
        self::assertSame(
            ['1.50'],
            self::valuesOf($this->csv("v\n1,5\n")->withSchema(schema(decimal_schema('v', 5, 2)))),
        );

        foreach (["v\n1\n2,5\n3\n", "v\n1,500\n2,250\n", "v\n" . str_repeat("1\n", 50) . "2,5\n3,5\n"] as $content) {
            self::assertFails(
                CorruptedRecordException::class,
                ['decimal commas', "withSeparator(';')"],
                fn() => self::rows($this->csv($content)),
            );
        }
    }

    public function test_the_files_of_one_source_settle_a_column_together(): void
    {
        $this->file('in/a.csv', "n;v\n1;1.200\n");
        $this->file('in/b.csv', "n;v\n2;0,5\n");

        self::assertSame([1200.0, 0.5], self::valuesOf(from_csv($this->path('in'))));
    }
}
