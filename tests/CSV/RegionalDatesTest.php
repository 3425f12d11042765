<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\schema;

final class RegionalDatesTest extends CSVTestCase
{
    private const DAYS = ['2024-02-03 00:00:00.000000', '2024-04-15 00:00:00.000000'];

    private const MOMENTS = ['2024-02-03 00:05:00.000000', '2024-04-15 13:30:10.000000'];

    public static function settledColumns(): array
    {
        return [
            [['03/02/2024', '15/04/2024'], 'date'],
            [['2/3/2024', '4/15/2024'], 'date'],
            [['03.02.2024', '15. 4. 2024'], 'date'],
            [['02-03-2024', '04-15-2024'], 'date'],
            [['2024/02/03', '2024-4-15'], 'date'],
            [['2024.02.03', '2024年4月15日'], 'date'],
            [['3 Feb 2024', '15-APR-2024'], 'date'],
            [['February 3rd, 2024', 'Apr. 15 2024'], 'date'],
            [['2024-02-03', '15/04/2024'], 'date'],
            [['03/02/2024 0:05', '15/04/2024 13:30:10'], 'datetime'],
            [['2/3/2024, 12:05 AM', '4/15/2024 1:30:10 pm'], 'datetime'],
            [['2024-02-03 00:05:00 UTC', '2024-04-15 15:30:10 +0200'], 'datetime'],
        ];
    }

    /** @dataProvider settledColumns */
    #[DataProvider('settledColumns')]
    public function test_reads_a_column_that_settles_its_order(array $cells, string $type): void
    {
        $values = $type === 'date' ? self::DAYS : self::MOMENTS;

        self::assertStringStartsWith($type, self::types($this->column($cells))['v']);
        self::assertSame($values, self::valuesOf($this->column($cells)));
        self::assertSame(array_reverse($values), self::valuesOf($this->column(array_reverse($cells))));
    }

    public static function openColumns(): array
    {
        return [
            'either order' => [['03/02/2024', '12/11/2024']],
            'either order, with points' => [['03.02.2024', '01.01.2024']],
            'ISO says nothing of the order' => [['2024-02-15', '03/02/2024']],
            'both orders' => [['15/04/2024', '04/15/2024']],
            'two separators' => [['15/04/2024', '02-03-2024']],
            'no century' => [['15/04/24', '16/04/24']],
            'no such day' => [['15/04/2024', '30/02/2024']],
            'no such month' => [['3 Feb 2024', '3 Mayor 2024']],
            'no such hour' => [['15/04/2024 13:00 PM']],
            'an ambiguous zone' => [['15/04/2024 13:00 CST']],
            'versions' => [['2024.1.2', '2024.2.1']],
        ];
    }

    /** @dataProvider openColumns */
    #[DataProvider('openColumns')]
    public function test_keeps_any_other_column_as_text(array $cells): void
    {
        self::assertSame($cells, self::valuesOf($this->column($cells)));
    }

    public function test_one_column_does_not_settle_another(): void
    {
        self::assertSame(['03/02/2024'], self::valuesOf($this->csv("a,v\n15/04/2024,03/02/2024\n")));
    }

    public function test_a_format_settles_the_columns_that_it_fits(): void
    {
        $source = $this
            ->csv("a,b,c,d,e\n03/02/24,02/03/24,2024-02-03,20240203,7\n")
            ->withDateFormat('d/m/y')
            ->withDateFormat('m/d/y', 'b')
            ->withDateFormat('Ymd', 'd');

        self::assertSame([...array_fill(0, 4, self::DAYS[0]), 7], array_values(self::rows($source)[0]));
    }

    public function test_a_format_is_tried_on_every_cell(): void
    {
        self::assertSame([20_240_203, 5], self::valuesOf($this->column(['20240203', '5'])->withDateFormat('Ymd')));
    }

    public function test_a_format_may_hold_a_zone(): void
    {
        $source = $this->column(['03.02.24 01h05m00 Europe/Warsaw', '15.04.24 13h30m10 UTC']);

        self::assertSame(self::MOMENTS, self::valuesOf($source->withDateTimeFormat('d.m.y H\hi\ms e')));
    }

    public function test_a_format_wins_over_iso(): void
    {
        self::assertSame(
            self::DAYS,
            self::valuesOf($this->column(['2024-03-02', '2024-15-04'])->withDateFormat('Y-d-m')),
        );
    }

    public function test_a_named_column_reports_a_cell_that_breaks_its_format(): void
    {
        foreach (['31/02/2024', '03/02/2024 10:00', '03/02/24', "03/02/2024\0"] as $cell) {
            self::assertFails(
                CorruptedRecordException::class,
                ['line 3', '"v"'],
                fn() => self::rows($this->column(['03/02/2024', $cell])->withDateFormat('d/m/Y', 'v')),
            );
        }
    }

    public function test_a_date_format_has_no_time(): void
    {
        self::assertFails(
            InvalidArgumentException::class,
            'withDateTimeFormat()',
            static fn() => from_csv('a.csv')->withDateFormat('d/m/Y H:i'),
        );
    }

    public function test_each_file_settles_the_order_of_a_declared_date(): void
    {
        $this->file('in/de.csv', "n,v\n1,03.02.2024\n2,15.04.2024\n");
        $this->file('in/us.csv', "n,v\n3,2/3/2024\n4,4/15/2024\n");

        self::assertSame(
            [...self::DAYS, ...self::DAYS],
            self::valuesOf(from_csv($this->path('in'), schema: schema(date_schema('v')))),
        );
    }

    public function test_a_declared_date_needs_the_format_if_the_order_is_open(): void
    {
        $source = $this->column(['03/02/2024', '2024-04-15'])->withSchema(schema(date_schema('v')));

        self::assertFails(
            CorruptedRecordException::class,
            ['line 2', 'withDateFormat()'],
            static fn() => self::rows($source),
        );
        self::assertSame(self::DAYS, self::valuesOf($source->withDateFormat('d/m/Y')));
    }

    public function test_the_order_holds_after_the_sample(): void
    {
        $sampled = fn(string ...$cells) => $this->column($cells)->inferSchema(infer_schema()->sampleSize(1));

        self::assertSame(array_reverse(self::DAYS), self::valuesOf($sampled('15/04/2024', '03/02/2024')));
        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', '"04/15/2024"'],
            static fn() => self::streamed($sampled('15/04/2024', '04/15/2024')),
        );
        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', '"03/02/2024"'],
            static fn() => self::streamed($sampled('15 Apr 2024', '03/02/2024')),
        );
    }
}
