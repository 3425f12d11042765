<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;

final class AmbiguousTextTest extends CSVTestCase
{
    public static function numbers(): array
    {
        return [
            'points' => [['1.200', '5']],
            'commas' => [['1,200', '5']],
            'among text' => [['1.200', '1.200,50', 'open']],
            'after text' => [['open', '1.200']],
        ];
    }

    /** @dataProvider numbers */
    #[DataProvider('numbers')]
    public function test_ambiguous_numbers_are_not_converted(array $cells): void
    {
        $frame = self::flow()->read($this->column($cells, ';'))->rename('v', 'w');

        foreach ([
            $frame->aggregate([sum('w')]),
            $frame->groupBy('n')->aggregate(average('w')),
            $frame->aggregate([median('w')]),
            $frame->withColumn('x', sum('w')->over(window())),
            $frame->withColumn('x', ref('w')->cast('float')),
            $frame->filter(ref('w')->greaterThan(2)),
        ] as $converting) {
            self::assertFails(
                InvalidArgumentException::class,
                ['w (string)', 'withDecimalSeparator()'],
                $converting->run(...),
            );
        }

        self::assertSame($cells, $frame->fetch()->reduceToArray('w'));
    }

    public function test_options_or_editing_the_text_settle_the_numbers(): void
    {
        $source = fn() => $this->column(['1.200', 'open', '5'], ';');
        $total = static fn($frame) => $frame
            ->aggregate([sum('v')])
            ->fetch()
            ->values(0)['v_sum'];

        self::assertSame(
            1205,
            $total(self::flow()->read($source()->withDecimalSeparator(',')->withNullValues('open'))),
        );
        self::assertSame(6.2, $total(self::flow()->read($source()->withDecimalSeparator('.')->withNullValues('open'))));
        self::assertSame(
            1205.0,
            $total(
                self::flow()
                    ->read($source())
                    ->filter(ref('v')->notEquals('open'))
                    ->withColumn('v', ref('v')->strReplace('.', '')),
            ),
        );
        self::assertSame(
            6.2,
            $total(
                self::flow()
                    ->read($this->column(['1.200', 'open', '5']))
                    ->filter(ref('v')->notEquals('open')),
            ),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'withNullValues()',
            static fn() => $total(self::flow()->read($source()->withDecimalSeparator(','))),
        );
    }

    public static function numbersKeptAsText(): array
    {
        return [
            'semicolons' => [['1.200', '5'], ';', 1205],
            'a decimal comma' => [['1.200', '3,5'], ',', 1203.5],
            'two points' => [['1.200', '1.000.000'], "\t", 1_001_200],
            'only decimal commas' => [['1,5', '3,5'], ';', 5.0],
        ];
    }

    /** @dataProvider numbersKeptAsText */
    #[DataProvider('numbersKeptAsText')]
    public function test_reading_all_as_strings_settles_no_number(
        array $cells,
        string $separator,
        int|float $total,
    ): void {
        $source = $this->column($cells, $separator)->inferSchema(infer_schema()->allStrings());
        $frame = static fn() => self::flow()->read($source);

        self::assertSame($cells, self::valuesOf($source));

        foreach ([$frame()->withColumn('v', ref('v')->cast('float')), $frame()->aggregate([sum('v')])] as $converting) {
            self::assertFails(
                InvalidArgumentException::class,
                ['withDecimalSeparator()', 'name, "v"'],
                $converting->run(...),
            );
        }

        $source->withDecimalSeparator(',', 'v');

        self::assertEquals($total, array_sum(self::valuesOf($source)));
    }

    public function test_strings_of_plain_numbers_can_be_cast(): void
    {
        foreach (["n,v\n1,1.200\n2,1.500\n", "n;v\n1;1.200\n2;1.5\n", "n;v\n0.5;1.200\n2;1.500\n"] as $content) {
            $frame = self::flow()->read($this->text($content))->withColumn('v', ref('v')->cast('float'));

            self::assertSame([1.2, 1.5], $frame->fetch()->reduceToArray('v'));
        }
    }

    public function test_a_decimal_comma_among_text_casts_doubt_in_any_file(): void
    {
        $frame = self::flow()->read($this->column(['open', '1.200', '3,5']));

        self::assertFails(
            InvalidArgumentException::class,
            'withDecimalSeparator()',
            $frame->aggregate([sum('v')])->run(...),
        );
    }

    public function test_uniting_sources_keeps_the_text_ambiguous(): void
    {
        $frame = self::flow()->read(from_all(from_array([['v' => 5]]), $this->column(['1.200'], ';')));

        self::assertFails(
            InvalidArgumentException::class,
            'withDecimalSeparator()',
            $frame->aggregate([sum('v')])->run(...),
        );
    }

    public function test_ambiguous_dates_are_read_only_with_a_format(): void
    {
        $frame = self::flow()->read($this->column(['01/02/2024', '03/04/2024']));
        $day = new DateTimeImmutable('2024-02-01 UTC');

        self::assertFails(
            InvalidArgumentException::class,
            'withDateFormat()',
            $frame->withColumn('v', ref('v')->cast('date'))->run(...),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'withDateFormat()',
            $frame->filter(ref('v')->greaterThan($day))->run(...),
        );
        self::assertEquals($day, $frame->withColumn('v', ref('v')->toDate('d/m/Y'))->fetch()->values(0)['v']);
    }
}
