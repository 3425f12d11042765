<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\pivot_values;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\skip_rows_handler;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_array;
use function Flow\ETL\DSL\with_column;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_list;

/** Where values of two types meet, neither is cut to fit the other. */
final class UnlikeValuesTest extends FlowTestCase
{
    private const EDGE = 2 ** 53;

    /** @return iterable<string, array{ScalarFunction, list<int>}> */
    public static function conditions(): iterable
    {
        [$day, $long, $float] = [ref('day'), ref('long'), ref('float')];

        yield 'a date is not its noon' => [$day->equals('2025-06-10 12:00:00'), []];
        yield 'a date is its midnight' => [$day->equals('2025-06-10 00:00:00'), [1]];
        yield 'midnight with an offset' => [$day->equals('2025-06-10T00:00:00-05:00'), [1]];
        yield 'from noon' => [$day->greaterThanEqual('2025-06-10 12:00'), [2, 3]];
        yield 'before a time with an offset' => [$day->lessThan('2025-06-11T01:00:00+09:00'), [1, 2]];
        yield 'text on the left' => [lit('2025-06-11 00:00:01')->greaterThan($day), [1, 2]];
        yield 'among times' => [$day->isIn(['2025-06-10 08:00:00', '2025-06-12']), [3]];
        yield 'between times' => [$day->between('2025-06-10 08:00:00', '2025-06-12 08:00:00'), [2, 3]];
        yield 'equal to a text column' => [$day->equals(ref('text')), [1, 3]];
        yield 'before a text column' => [$day->lessThan(ref('text')), [2]];

        yield 'an integer and a float literal' => [$long->equals((float) self::EDGE), [1]];
        yield 'above a float literal' => [$long->greaterThan((float) self::EDGE), [2, 3]];
        yield 'among floats' => [$long->isIn([(float) self::EDGE, 1.5]), [1]];
        yield 'a float and an integer literal' => [$float->lessThan(self::EDGE + 1), [1, 2]];
        yield 'equal columns' => [$long->equals($float), [1]];
        yield 'ordered columns' => [$float->greaterThan($long), [3]];
        yield 'in a list of floats' => [$long->isIn(ref('floats')), [1]];
        yield 'below NaN' => [$long->lessThan(NAN), [1, 2, 3]];
    }

    /**
     * @dataProvider conditions
     * @param list<int> $ids
     */
    #[DataProvider('conditions')]
    public function testComparesExactly(ScalarFunction $condition, array $ids): void
    {
        self::assertSame($ids, self::column(self::rows()->filter($condition), 'id'));
    }

    /**
     * @dataProvider conditions
     * @param list<int> $ids
     */
    #[DataProvider('conditions')]
    public function testPruningAgrees(ScalarFunction $condition, array $ids): void
    {
        self::requireExtension();
        self::rows()
            ->write(to_parquet($this->path('rows.parquet')))
            ->run();

        self::assertSame($ids, self::column(
            self::flow()
                ->read(from_parquet($this->path('rows.parquet')))
                ->filter($condition),
            'id',
        ));
    }

    public function testJoinKeysMatchExactly(): void
    {
        $matched = static fn(array $keys): array => self::column(
            self::rows()->join(self::rows(), join_on($keys), 'left_semi'),
            'id',
        );

        self::assertSame([1, 3], $matched(['day' => 'text']));
        self::assertSame([1], $matched(['long' => 'float']));
        self::assertSame([1, 2], $matched(['float' => 'long']));
    }

    public function testCopiesKeepAColumnOfNumbers(): void
    {
        $prices = static fn(ScalarFunction $edit): array => self::column(
            self::rows()->limit(1)->duplicateRow(lit(true), with_column('price', $edit)),
            'price',
        );

        self::assertSame(['1.10', '0.50'], $prices(lit(0.5)));
        self::assertSame(['1.100', '0.125'], $prices(lit('0.125')));
        self::assertSame(['1.10', '7.00'], $prices(lit(7)));
        self::assertSame(['1.100', '-0.550'], $prices(ref('price')->multiply(-0.5)));
        self::assertSame([1.1, 0.25], $prices(ref('id')->divide(4)));
    }

    public function testASmallPowerOfADecimalIsRoundedOnce(): void
    {
        $powers = static fn(int $times): array => self::column(
            self::rows()->withColumn('out', ref('price')->power($times)),
            'out',
        );

        self::assertSame([1.21, 0.49, null], $powers(2));
        self::assertSame([1.331, -0.343, null], $powers(3));
        self::assertEqualsWithDelta(45.259_255_568, $powers(40)[0], 1e-6);
    }

    public function testAPivotValueIsNotCutToItsDay(): void
    {
        self::assertFails(
            InvalidArgumentException::class,
            '2025-06-10 08:00',
            static fn(): mixed => self::rows()
                ->groupBy('id')
                ->pivot(ref('day'), pivot_values('2025-06-10 08:00'))
                ->aggregate(count('id'))
                ->fetch(),
        );
    }

    public function testASkippedRowCountsInNoAggregate(): void
    {
        $totals = [];
        $report = self::flow()
            ->read(from_array([['n' => 1, 'kg' => '4'], ['n' => 9, 'kg' => 'heavy'], ['n' => 2, 'kg' => '6']]))
            ->onError(skip_rows_handler())
            ->aggregate([count(), max('n'), sum('kg'), average('kg')])
            ->write(to_array($totals))
            ->run(analyze: true);

        self::assertSame([['_count' => 2, 'n_max' => 2, 'kg_sum' => 10.0, 'kg_avg' => 5.0]], $totals);
        self::assertSame(1, $report?->statistics()->skippedRows());
    }

    private static function rows(): DataFrame
    {
        $columns = schema(
            int_schema('id'),
            date_schema('day'),
            str_schema('text'),
            int_schema('long'),
            float_schema('float'),
            list_schema('floats', type_list(type_float())),
            decimal_schema('price', 8, 2, nullable: true),
        );

        return self::flow()->read(from_array(array_map(
            static fn(array $row): array => array_combine($columns->names(), $row),
            [
                [1, '2025-06-10', '2025-06-10', self::EDGE, (float) self::EDGE, [1.5, (float) self::EDGE], '1.10'],
                [
                    2,
                    '2025-06-11',
                    '2025-06-11 17:30:00',
                    self::EDGE + 1,
                    (float) self::EDGE,
                    [(float) self::EDGE],
                    '-0.70',
                ],
                [3, '2025-06-12', '2025-06-12T00:00:00Z', PHP_INT_MAX, 2.0 ** 63, [], null],
            ],
        ), $columns));
    }

    /** @return list<mixed> */
    private static function column(DataFrame $frame, string $name): array
    {
        return array_column($frame->fetch()->toArray(), $name);
    }
}
