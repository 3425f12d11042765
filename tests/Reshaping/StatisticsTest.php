<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\corr;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\last;
use function Flow\ETL\DSL\max_by;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\min_by;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\ref;
use function Flow\Types\DSL\type_decimal;

/** The quantiles and correlations here are those of DuckDB's `quantile_cont()` and `corr()`, but for its last bits. */
final class StatisticsTest extends FlowTestCase
{
    public function test_a_quantile_is_interpolated(): void
    {
        $frame = self::table(n: [7, null, 1, 30, 4, 12]);

        foreach ([[0, 1.0], [0.1, 2.2], [0.25, 4.0], [0.5, 7.0], [0.95, 26.4], [1, 30.0]] as [$fraction, $expected]) {
            self::assertSame(
                [['n_quantile' => $expected]],
                $frame->aggregate(quantile('n', $fraction))->fetch()->toArray(),
            );
        }

        self::assertEqualsWithDelta(5.0, self::one($frame, quantile('n', 1 / 3)), 1e-12);
        self::assertSame(1.0, self::one($frame, quantile('n', 1e-300)));
        self::assertNull(self::one($frame->filter(ref('n')->isNull()), quantile('n', 0.5)));
    }

    public function test_a_quantile_of_extreme_floats(): void
    {
        self::assertSame(0.1, self::one(self::table(n: [0.1, 0.1]), quantile('n', 0.95)));
        self::assertSame(0.0, self::one(self::table(n: [-1.5e308, 1.5e308]), median('n')));
        self::assertEqualsWithDelta(
            1.35e308,
            self::one(self::table(n: [-1.5e308, 1.5e308]), quantile('n', 0.95)),
            1e294,
        );
        self::assertSame(2.0, self::one(self::table(n: [NAN, 1.0, 2.0]), median('n')));
        self::assertSame(INF, self::one(self::table(n: [INF, 1.0]), quantile('n', 0.1)));
    }

    public function test_a_quantile_of_decimals_is_exact(): void
    {
        $frame = self::table(n: ['10.01', '-0.07', '3.33'])->withColumn('n', ref('n')->cast(type_decimal(6, 2)));

        self::assertSame('9.3420', self::one($frame, quantile('n', 0.95)));
        self::assertSame('-0.07', self::one($frame, quantile('n', 0)));
        self::assertSame(
            'decimal(8,4)',
            $frame->aggregate(quantile('n', 0.95))->schema()->all()[0]->type()->toString(),
        );

        $huge = self::table(n: [str_repeat('9', 37)])->withColumn('n', ref('n')->cast(type_decimal(38, 0)));
        self::assertFails(
            EvaluationException::class,
            'The quantile of column "n" does not fit',
            static fn() => self::one($huge, quantile('n', 0.95)),
        );
    }

    public function test_a_correlation_takes_the_rows_that_have_both_numbers(): void
    {
        $frame = self::table(a: [1, 2, 3, null, 4, 9], b: [2.0, 1.0, 5.5, 100.0, 4.0, null]);

        self::assertSame(['a_corr'], $frame->aggregate(corr('a', 'b'))->schema()->names());
        self::assertEqualsWithDelta(0.672_538_245_981_365_8, self::one($frame, corr('a', 'b')), 1e-14);
        self::assertEqualsWithDelta(-1.0, self::one($frame, corr('a', ref('a')->multiply(-3))), 1e-15);

        // Sums of squares would lose every digit here.
        self::assertEqualsWithDelta(
            0.672_538_245_981_365_8,
            self::one($frame, corr(ref('a')->plus(10 ** 9), ref('b')->plus(1e9))),
            1e-7,
        );
    }

    public function test_an_undefined_correlation_is_null(): void
    {
        self::assertNull(self::one(self::table(a: [1], b: [2]), corr('a', 'b')));
        self::assertNull(self::one(self::table(a: [0.1, 0.1, 0.1], b: [2, 3, 5]), corr('a', 'b')));
        self::assertNull(self::one(self::table(a: [null, null], b: [2, 3]), corr('a', 'b')));
        self::assertNan(self::one(self::table(a: [1.0, INF], b: [2, 3]), corr('a', 'b')));
    }

    public function test_max_by_and_min_by_take_the_first_row_of_the_best_rank(): void
    {
        $frame = self::table(
            shop: ['a', 'a', 'a', 'a', 'b', 'b', 'c'],
            sku: ['none', 'low', 'top', 'tie', null, 'low', 'unranked'],
            n: [null, 1, 5, 5, 9, 2, null],
        );

        foreach (['integer', 'float', 'string', type_decimal(20, 3)] as $type) {
            self::assertSame(
                [
                    ['shop' => 'a', 'sku_max_by' => 'top', 'sku_min_by' => 'low'],
                    ['shop' => 'b', 'sku_max_by' => null, 'sku_min_by' => 'low'],
                    ['shop' => 'c', 'sku_max_by' => null, 'sku_min_by' => null],
                ],
                $frame
                    ->withColumn('n', ref('n')->cast($type))
                    ->groupBy('shop')
                    ->aggregate(max_by('sku', 'n'), min_by('sku', 'n'))
                    ->fetch()
                    ->toArray(),
            );
        }

        self::assertSame('low', self::one($frame, max_by('sku', 'n')->filter(ref('n')->lessThan(5))));

        $floats = self::table(v: [[1], [2], [3], [4], [5]], n: [-1.0, NAN, -2.0, INF, NAN]);
        self::assertSame([[2], [3]], [self::one($floats, max_by('v', 'n')), self::one($floats, min_by('v', 'n'))]);
    }

    public function test_first_and_last_can_pass_over_nulls(): void
    {
        $frame = self::table(n: [null, 0, 2, null]);

        self::assertSame([null, 0, null, 2], array_map(static fn($aggregate) => self::one($frame, $aggregate), [
            first('n'),
            first('n', ignoreNulls: true),
            last('n'),
            last('n', ignoreNulls: true),
        ]));
        self::assertSame(0, self::one($frame, last('n')->filter(ref('n')->lessThan(2))));
        self::assertSame(2, self::one($frame, first('n', ignoreNulls: true)->filter(ref('n')->notSame(0))));
        self::assertNull(self::one($frame, last('n')->filter(ref('n')->notSame(0))));
    }

    public function test_bad_arguments_are_named(): void
    {
        $frame = self::table(n: [1, 2], text: ['1', 'two'], tags: [[1], [2]]);

        foreach ([95, -0.1, NAN] as $fraction) {
            self::assertFails(
                InvalidArgumentException::class,
                'a fraction from 0 to 1',
                static fn() => quantile('n', $fraction),
            );
        }

        self::assertFails(
            InvalidArgumentException::class,
            ['corr() needs a number', 'tags'],
            static fn() => self::one($frame, corr('n', 'tags')),
        );
        self::assertFails(
            InvalidArgumentException::class,
            ['max_by()', 'tags'],
            static fn() => self::one($frame, max_by('n', 'tags')),
        );
        self::assertFails(
            EvaluationException::class,
            ['corr() needs numbers', 'two'],
            static fn() => self::one($frame, corr('n', 'text')),
        );
        self::assertFails(
            EvaluationException::class,
            ['quantile() needs numbers', 'two'],
            static fn() => self::one($frame, quantile('text', 0.1)),
        );
    }

    private static function table(array ...$columns): DataFrame
    {
        return self::flow()
            ->read(from_array(array_map(static fn(...$row) => array_combine(
                array_keys($columns),
                $row,
            ), ...array_values($columns))));
    }

    private static function one(DataFrame $frame, $aggregate): mixed
    {
        return $frame->aggregate($aggregate)->fetch()->toArray(false)[0][0];
    }
}
