<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Operators\GroupBy;
use Flow\ETL\Values\SortOrder;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\collect;
use function Flow\ETL\DSL\collect_unique;
use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\stddev;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\string_agg;

final class AggregatesTest extends FlowTestCase
{
    public function test_lists_keep_nulls_and_order(): void
    {
        self::assertSame(
            [
                'v_collection' => ['b', null, '', 'b', null],
                'v_collection_unique' => ['b', null, ''],
                'v_count_distinct' => 2,
            ],
            self::of(['b', null, '', 'b', null], collect('v'), collect_unique('v'), count_distinct('v')),
        );
    }

    public function test_distinct_values_are_equal_as_keys_are(): void
    {
        self::assertSame(['n' => 3], self::of([0.0, -0.0, NAN, NAN, 1.5], count_distinct(ref('v')->as('n'))));
        self::assertSame(['n' => 3], self::of(['1', '01', '1.0', '1'], count_distinct(ref('v')->as('n'))));
        self::assertSame(['n' => [[1, 2], [2]]], self::of([[1, 2], [2], [1, 2]], collect_unique(ref('v')->as('n'))));
    }

    public function test_texts_are_joined_in_input_or_byte_order(): void
    {
        self::assertSame(
            ['v_str_agg' => 'b, 10, 9', 'up' => '10|9|b', 'down' => 'b|9|10'],
            self::of(
                ['b', null, '10', '9'],
                string_agg('v'),
                string_agg(ref('v')->as('up'), '|', SortOrder::ASC),
                string_agg(ref('v')->as('down'), '|', SortOrder::DESC),
            ),
        );
        self::assertFails(
            InvalidArgumentException::class,
            ['string_agg() needs text', 'cast()'],
            static fn() => self::of([1], string_agg('v')),
        );
    }

    public function test_the_median_is_the_middle_or_the_mean_of_two(): void
    {
        self::assertSame(['v_median' => 3.0], self::of([9, null, 1, 3], median('v')));
        self::assertSame(['v_median' => 2.5], self::of([9, 2, 1, 3], median('v')));
        self::assertSame(['v_median' => 2.0], self::of([NAN, 2.0, 1.0], median('v')));
        self::assertSame(['v_median' => PHP_FLOAT_MAX], self::of([PHP_FLOAT_MAX, PHP_FLOAT_MAX], median('v')));
    }

    public function test_the_deviation_is_that_of_a_sample_also_far_from_zero(): void
    {
        self::assertSame(['v_stddev' => null], self::of([4, null], stddev('v')));
        self::assertEqualsWithDelta(
            sqrt(30),
            self::of([1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16], stddev('v'))['v_stddev'],
            1e-9,
        );
    }

    public function test_no_rows_give_one_row_of_empty_results(): void
    {
        $empty = self::flow()->read(from_array([], schema(str_schema('text'), int_schema('n'))));
        $aggregations = [
            collect('n'),
            collect_unique('n'),
            string_agg('text'),
            count_distinct('n'),
            median('n'),
            stddev('n'),
        ];

        self::assertSame([[[], [], '', 0, null, null]], $empty->aggregate($aggregations)->fetch()->toArray(false));
        self::assertSame(0, $empty->groupBy('text')->aggregate(...$aggregations)->count());
    }

    public function test_a_grouping_can_be_put_together_beforehand(): void
    {
        $grouping = new GroupBy('k');
        $grouping->aggregate(collect_unique('v'), string_agg('v'));
        $frame = self::flow()
            ->read(from_array([
                ['k' => 1, 'v' => 'a'],
                ['k' => 2, 'v' => null],
                ['k' => 3, 'v' => 'a'],
                ['k' => 1, 'v' => 'a'],
            ]));

        self::assertSame(
            [[1, ['a'], 'a, a'], [2, [null], ''], [3, ['a'], 'a']],
            $frame->aggregateBy($grouping)->fetch()->toArray(false),
        );
    }

    private static function of(array $values, mixed ...$aggregations): array
    {
        return self::flow()
            ->read(from_array(array_map(static fn($value) => ['v' => $value], $values)))
            ->aggregate($aggregations)
            ->fetch()
            ->toArray()[0];
    }
}
