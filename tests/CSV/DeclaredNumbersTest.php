<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Values\Schema;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\to_array;

final class DeclaredNumbersTest extends CSVTestCase
{
    public static function settledColumns(): array
    {
        return [
            'a decimal comma' => ['3,5', 3.5, 1200.0],
            'two points' => ['1.234.567', 1_234_567.0, 1200.0],
            'both marks' => ['-1.234,5', -1234.5, 1200.0],
            'a decimal point' => ['3.5', 3.5, 1.2],
            'a zero before the point' => ['0.125', 0.125, 1.2],
            'thousands commas' => ['1,234.5', 1234.5, 1.2],
        ];
    }

    /** @dataProvider settledColumns */
    #[DataProvider('settledColumns')]
    public function test_another_cell_settles_the_point(string $cell, float $value, float $open): void
    {
        foreach ([';', ',', "\t"] as $separator) {
            $source = $this->column(['1.200', $cell], $separator);

            self::assertSame([$open, $value], self::valuesOf($source->withSchema(self::floats())));
            self::assertSame(
                [sprintf('%.3F', $open), sprintf('%.3F', $value)],
                self::valuesOf($source->withSchema(schema(decimal_schema('v', 12, 3)))),
            );
        }
    }

    public function test_the_settling_cell_may_come_late(): void
    {
        foreach ([';', ',', "\t"] as $separator) {
            $source = $this->column([...array_fill(0, 5000, '1.200'), '3,5'], $separator)->withSchema(self::floats());

            self::assertSame([1200.0], self::flow()->read($source)->limit(1)->fetch()->reduceToArray('v'));
        }

        $source = $this->column([...array_fill(0, 5000, '1.200'), '3.5'], ';')->withSchema(self::floats());

        self::assertSame(1.2, self::valuesOf($source)[0]);
    }

    public static function openFiles(): array
    {
        return [
            'semicolons' => ["n;v\n1;7\n2;2.000\n", 3],
            'padding and a sign' => ["n;v\n1; +2.000 \n", 2],
            'decimal commas in another column' => ["n\tv\n1,5\t2.000\n", 2],
            'grouping in another column' => ["n,v\n1.234.567,2.000\n", 2],
            'late decimal commas in another column' => ["n,v\n" . str_repeat("1,2.000\n", 5000) . "\"1,5\",2\n", 2],
            'past the first rows' => ["n;v\n" . str_repeat("1;7\n", 5000) . "2;2.000\n", 5002],
            'past the sample' => ["n;v\n" . str_repeat(str_repeat('x', 200) . ";7\n", 22_000) . "2;2.000\n", 22_002],
        ];
    }

    /** @dataProvider openFiles */
    #[DataProvider('openFiles')]
    public function test_a_point_that_the_file_leaves_open_needs_the_option(string $content, int $line): void
    {
        foreach ([float_schema('v'), decimal_schema('v', 12, 2), int_schema('v')] as $column) {
            self::assertFails(
                CorruptedRecordException::class,
                ["line {$line}", '"v"', '2.000', 'decimals or thousands', 'withDecimalSeparator()'],
                fn() => self::rows($this->csv($content)->withSchema(schema($column))),
            );
        }

        foreach (['.' => 2.0, ',' => 2000.0] as $separator => $value) {
            $source = $this->csv($content)->withSchema(self::floats())->withDecimalSeparator($separator);

            self::assertSame($value, self::valuesOf($source)[$line - 2]);
        }
    }

    public function test_three_decimals_are_decimals_where_nothing_casts_doubt(): void
    {
        foreach (["n,v\n1,1.200\n", "n\tv\n1\t1.200\n", "n;v\n0.5;1.200\n", "n,v\n\"Rooms 1,2\",1.200\n"] as $content) {
            $long = $content . str_repeat(explode("\n", $content)[1] . "\n", 3000);

            self::assertSame([1.2], self::valuesOf($this->csv($content)->withSchema(self::floats())));
            self::assertSame(array_fill(0, 3001, 1.2), self::valuesOf($this->csv($long)->withSchema(self::floats())));
        }
    }

    public function test_whole_numbers_between_semicolons_need_no_option(): void
    {
        $content = "n;v\n" . str_repeat(str_repeat('x', 200) . ";7\n", 22_000) . "2;0.5\n";

        self::assertSame(154_000.5, array_sum(self::valuesOf($this->csv($content)->withSchema(self::floats()))));
    }

    public function test_bad_cells_do_not_hide_what_the_others_show(): void
    {
        foreach ([
            [['n/a', '1.200', '3,5'], "\t", [1200.0, 3.5]],
            [['n/a', '1.200', '3.5'], ';', [1.2, 3.5]],
            [['3,5', '1.200', '3.5'], ',', [1.2, 3.5]],
            [['3,5', '1.200', '3.5'], ';', [3.5]],
        ] as [$cells, $separator, $values]) {
            $rejects = [];
            $source = $this
                ->column($cells, $separator)
                ->withSchema(self::floats())
                ->withCorruptedRecords(to_array($rejects));

            self::assertSame($values, self::valuesOf($source));
            self::assertCount(3 - count($values), $rejects);
        }
    }

    public function test_a_file_settles_the_later_ones_with_its_separator(): void
    {
        $this->file('in/a.csv', "n,v\n1,1.200\n");
        $this->file('in/b.csv', "n\tv\n2\t0,5\n");
        $this->file('in/c.csv.gz', gzencode("n\tv\n3\t1.200\n"));
        $this->file('in/d.csv.gz', gzencode("n,v\n4,2.500\n"));
        $source = from_csv($this->path('in'), schema: self::floats());

        self::assertSame([1.2, 0.5, 1200.0, 2.5], self::valuesOf($source));

        $this->file('in/e.csv', "n;v\n5;1.200\n");

        self::assertFails(
            CorruptedRecordException::class,
            ['e.csv', 'withDecimalSeparator()'],
            static fn() => self::rows($source),
        );
    }

    public function test_a_file_without_a_header_is_judged_too(): void
    {
        $source = $this
            ->csv("1;1.200\n2;3,5\n")
            ->withHeader(false)
            ->withSchema(schema(int_schema('n'), float_schema('v')));

        self::assertSame([1200.0, 3.5], self::valuesOf($source));
    }

    private static function floats(): Schema
    {
        return schema(float_schema('v'));
    }
}
