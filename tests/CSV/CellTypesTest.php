<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;

final class CellTypesTest extends CSVTestCase
{
    public static function columns(): array
    {
        $day = '2023-07-09 00:00:00.000000';

        return [
            'markers among integers' => [
                ['NA', '31', ' N/A ', 'n/a', '"NULL"', '\N', '-', '4'],
                'integer',
                [null, 31, null, null, null, null, null, 4],
            ],
            'errors among floats' => [
                ['#N/A', '0.5', '#DIV/0!', '#VALUE!', 'None'],
                'float',
                [null, 0.5, null, null, null],
            ],
            'markers among dates' => [['null', '2023-07-09', 'NaT', 'nan'], 'date', [null, $day, null, null]],
            'markers among regional dates' => [
                ['09.07.2023', '#NV', 'NaN', '25.07.2023'],
                'date',
                [$day, null, null, '2023-07-25 00:00:00.000000'],
            ],
            'markers among booleans' => [['TRUE', 'NA', 'false'], 'boolean', [true, null, false]],
            'markers among json' => [['[1]', '\N'], 'json', [[1], null]],
            'markers among text' => [['NL', 'NA', '-', 'NaN'], 'string', ['NL', 'NA', '-', 'NaN']],
            'only markers' => [['NA', 'NA'], 'string', ['NA', 'NA']],
            'infinities' => [['Inf', '-infinity', '+INF', '2'], 'float', [INF, -INF, INF, 2.0]],
            'plus signs' => [['+7', '0', '+130'], 'integer', [7, 0, 130]],
            'plus signs on floats' => [['+0.25', '+1e-3'], 'float', [0.25, 0.001]],
            'large changes' => [['+25000000', '-400'], 'integer', [25_000_000, -400]],
            'phone numbers' => [['+442079460000', '48601234567'], 'string', ['+442079460000', '48601234567']],
            'spaced phone numbers' => [['+48 601 234 567', 'NA'], 'string', ['+48 601 234 567', 'NA']],
            'long fractions' => [
                ['3.14159265358979323846', '-2', 'NULL', '+10.5'],
                'decimal(38,20)',
                ['3.14159265358979323846', '-2.00000000000000000000', null, '10.50000000000000000000'],
            ],
            'cents of a huge sum' => [['98765432109876.54', '0.125'], 'decimal(38,3)', ['98765432109876.540', '0.125']],
            'a wide integer beside a fraction' => [
                ['9007199254740993', '1.5'],
                'decimal(38,1)',
                ['9007199254740993.0', '1.5'],
            ],
            'floats in full' => [
                ['0.7999999999999999', '0.20000000000000001', '13.404953999999999', '0.00012345678901234567'],
                'float',
                [0.1 + 0.7, 0.2, 13.404_953_999_999_998, 0.000_123_456_789_012_345_67],
            ],
            'a huge float as it is written' => [['72057594037927940.0', '0.5'], 'float', [2.0 ** 56, 0.5]],
            'floats with surplus digits' => [
                ['151.209900000000005', '2.500000000000000000', '1.000000000000000056e-01'],
                'float',
                [151.2099, 2.5, 0.1],
            ],
            'too long for a decimal' => [
                ['0.' . str_repeat('12', 20), '1'],
                'string',
                ['0.' . str_repeat('12', 20), '1'],
            ],
            'codes with an E' => [['880012', '12E004', '47E1'], 'string', ['880012', '12E004', '47E1']],
            'codes of which one could be a float' => [['2E4', '12E004', 'nan'], 'string', ['2E4', '12E004', 'nan']],
            'short codes with an E' => [['5120', '7E21'], 'string', ['5120', '7E21']],
            'markers in other cases' => [['8', 'none', 'NIL', '(NULL)'], 'integer', [8, null, null, null]],
            'exponents' => [['2e3', '4E-2', '7.5E10', '12E2'], 'float', [2000.0, 0.04, 7.5e10, 1200.0]],
        ];
    }

    /** @dataProvider columns */
    #[DataProvider('columns')]
    public function test_infers_a_type_in_any_order(array $cells, string $type, array $values): void
    {
        self::assertSame($type, self::types($this->column($cells))['v']);
        self::assertSame($values, self::valuesOf($this->column($cells)));
        self::assertSame(array_reverse($values), self::valuesOf($this->column(array_reverse($cells))));
    }

    public function test_nan_among_numbers_is_a_float(): void
    {
        $values = self::valuesOf($this->column(['3', 'nan', 'NaN', '-nan']));

        self::assertSame(3.0, array_shift($values));
        self::assertSame([true, true, true], array_map(is_nan(...), $values));
    }

    public function test_nan_alone_is_a_float_unless_a_date_format_names_its_column(): void
    {
        self::assertNan(self::valuesOf($this->column(['NaN'])->withDateFormat('d/m/Y'))[0]);
        self::assertSame([null], self::valuesOf($this->column(['NaN'])->withDateFormat('d/m/Y', 'v')));
    }

    public function test_a_declared_type_takes_no_marker_unasked(): void
    {
        $source = $this->column(['1', '#DIV/0!'])->withSchema(schema(int_schema('v', nullable: true)));

        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', 'withNullValues()'],
            static fn() => self::rows($source),
        );
        self::assertSame([1, null], self::valuesOf($source->withNullValues('#DIV/0!')));
    }

    public function test_a_declared_float_takes_the_nearest_value(): void
    {
        $source = $this->column(['3.14159265358979323846', '+2', 'inf'])->withSchema(schema(float_schema('v')));

        self::assertSame([M_PI, 2.0, INF], self::valuesOf($source));
    }

    public function test_a_declared_date_takes_spellings_with_one_reading(): void
    {
        $source = $this->column(['2023/07/09', '9 Jul 2023'])->withSchema(schema(date_schema('v')));

        self::assertSame(array_fill(0, 2, '2023-07-09 00:00:00.000000'), self::valuesOf($source));
    }

    public function test_a_zone_that_is_given_later_applies_only_to_times_without_an_offset(): void
    {
        $inSeoul = fn(string ...$cells): array => self::flow()
            ->read($this->column($cells)->inferSchema(infer_schema()->sampleSize(1)))
            ->withColumn('v', ref('v')->toDateTime(timeZone: 'Asia/Seoul')->dateFormat('H:i:sP'))
            ->fetch()
            ->reduceToArray('v');

        self::assertSame(['07:08:09+09:00'], $inSeoul('2031-06-05 07:08:09'));
        self::assertSame(['07:08:00+09:00'], $inSeoul('5 Jun 2031 07:08'));
        self::assertSame(['16:08:09+09:00'], $inSeoul('2031-06-05 07:08:09Z'));
    }

    public function test_times_of_which_only_some_have_an_offset_take_a_zone_only_from_a_schema(): void
    {
        $cells = ['2031-06-05 07:08:09', '2031-06-05 07:08:09+01:00'];
        $seoul = datetime_schema('v', zone: 'Asia/Seoul');
        $zonings = [
            ref('v')->toDateTime(timeZone: 'Asia/Seoul'),
            ref('v')->toDate(timeZone: 'Asia/Seoul'),
            ref('v')->cast($seoul->type()),
        ];

        foreach ([
            [$cells,                2],
            [$cells,                1],
            [array_reverse($cells), 1],
        ] as [$column, $sampled]) {
            $source = fn() => $this->column($column)->inferSchema(infer_schema()->sampleSize($sampled));

            foreach ($zonings as $zoned) {
                self::assertFails(
                    $sampled === 2 ? InvalidArgumentException::class : CorruptedRecordException::class,
                    [$sampled === 2 ? 'only some of its times have an offset' : 'line 3', 'offset', 'withSchema()'],
                    static fn() => self::flow()->read($source())->withColumn('v', $zoned)->fetch(),
                );
            }

            self::assertEqualsCanonicalizing(
                ['2031-06-05 07:08:09.000000', '2031-06-05 06:08:09.000000'],
                self::valuesOf($source()),
            );
        }

        self::assertSame(
            ['2031-06-05 07:08:09.000000', '2031-06-05 15:08:09.000000'],
            self::valuesOf($this->column($cells)->withSchema(schema($seoul))),
        );
    }

    public static function localTimes(): array
    {
        return [
            'winter' => ['2025-01-10 08:15:00', null, '2025-01-10T08:15:00-05:00'],
            'summer' => ['2025-07-10T08:15:00.000000', null, '2025-07-10T08:15:00-04:00'],
            'no seconds' => ['2025-07-10 08:15', null, '2025-07-10T08:15:00-04:00'],
            'a day' => ['2025-07-10', null, '2025-07-10T00:00:00-04:00'],
            'skipped by the clocks' => ['2025-03-09 02:30:00', null, '2025-03-09T03:30:00-04:00'],
            'shown twice' => ['2025-11-02 01:30:00', null, '2025-11-02T01:30:00-04:00'],
            'Z' => ['2025-01-10T08:15:00Z', null, '2025-01-10T03:15:00-05:00'],
            'an offset' => ['2025-01-10T08:15:00-03:00', null, '2025-01-10T06:15:00-05:00'],
            'a named month' => ['10 Jan 2025 8:15 AM', null, '2025-01-10T08:15:00-05:00'],
            'a named month in UTC' => ['10 Jan 2025 08:15 UTC', null, '2025-01-10T03:15:00-05:00'],
            'a format' => ['10.01.25 08:15', 'd.m.y H:i', '2025-01-10T08:15:00-05:00'],
            'a format with escaped letters' => ['10.01.25T08:15', 'd.m.y\TH:i', '2025-01-10T08:15:00-05:00'],
            'a format with an offset' => ['10.01.25 08:15 +0100', 'd.m.y H:i O', '2025-01-10T02:15:00-05:00'],
            'Unix time' => ['1736496900', 'U', '2025-01-10T03:15:00-05:00'],
        ];
    }

    /** @dataProvider localTimes */
    #[DataProvider('localTimes')]
    public function test_text_without_an_offset_is_in_the_declared_zone(
        string $cell,
        ?string $format,
        string $moment,
    ): void {
        $source = $this->column([$cell])->withSchema(schema(datetime_schema('v', zone: 'America/New_York')));
        $rows = self::flow()
            ->read($format === null ? $source : $source->withDateTimeFormat($format))
            ->fetch();

        self::assertSame($moment, $rows->values(0)['v']->format(DATE_ATOM));
    }
}
