<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use DateTimeImmutable;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\NullsOrder;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\corr;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\current_row;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\following;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\last;
use function Flow\ETL\DSL\lead;
use function Flow\ETL\DSL\max_by;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\min_by;
use function Flow\ETL\DSL\preceding;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\stddev;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_timezone;
use function Flow\ETL\DSL\unbounded_following;
use function Flow\ETL\DSL\unbounded_preceding;
use function Flow\ETL\DSL\window;
use function Flow\Types\DSL\type_decimal;

/** Ranges, `ignoreNulls:` and the statistics of a frame. Row `i` has the value 10^i, so a sum spells the rows of a frame. */
final class WindowFramesTest extends FlowTestCase
{
    public function test_a_rolling_week_passes_over_missing_days(): void
    {
        $days = self::moments('2024-02-23', '2024-02-26', '2024-02-29', '2024-03-01', '2024-03-01', '2024-03-20');

        foreach ([preceding(6, 'days'), preceding(6)] as $start) {
            self::assertSame([1, 11, 111, 11_110, 11_110, 100_000], self::sums($days, 'key', $start, current_row()));
        }

        self::assertSame(
            [11_110, 11_100, 11_000, null, null, null],
            self::sums($days, 'key', following(1), following(1, 'week')),
        );
    }

    public function test_a_null_key_reaches_only_its_ties(): void
    {
        $frame = self::keyed([null, 1, 2, null, 4]);
        $last = ref('key')->asc(NullsOrder::LAST);

        self::assertSame([1001, 110, 110, 1001, 10_000], self::sums($frame, 'key', preceding(1), following(1)));
        self::assertSame([1001, 110, 110, 1001, 10_000], self::sums($frame, $last, preceding(1), following(1)));
        self::assertSame(
            [1001, 1001, 1011, 1001, 1111],
            self::sums($frame, 'key', unbounded_preceding(), preceding(1)),
        );
        self::assertSame(
            [1001, 11_101, 11_001, 1001, 1001],
            self::sums($frame, $last, following(1), unbounded_following()),
        );
    }

    public function test_in_descending_order_larger_keys_precede(): void
    {
        $frame = self::keyed([1, 2, 4, 7]);

        self::assertSame([11, 110, 100, 1000], self::sums($frame, ref('key')->desc(), preceding(2), current_row()));
        self::assertSame(
            [null, null, 10, null],
            self::sums($frame, ref('key')->desc(), following(1.5), following(2.5)),
        );
    }

    public function test_numbers_of_every_type_and_size(): void
    {
        $decimals = self::keyed(['0.1', '0.3', '0.4', '-0.1'])->withColumn('key', ref('key')->cast(type_decimal(5, 1)));
        $floats = self::keyed([-INF, 0.5, 1.0, INF, NAN, NAN]);
        $ends = self::keyed([PHP_INT_MIN, -1, PHP_INT_MAX - 1, PHP_INT_MAX]);

        self::assertSame([1001, 11, 110, 1000], self::sums($decimals, 'key', preceding(0.2), current_row()));
        self::assertSame([1, 110, 110, 1000], self::sums($decimals, 'key', preceding(0.19), following(0.19)));
        self::assertSame(
            [1, 110, 110, 1000, 110_000, 110_000],
            self::sums($floats, 'key', preceding(0.5), following(1)),
        );
        self::assertSame([1, 10, 1100, 1100], self::sums($ends, 'key', preceding(2), following(2)));
        self::assertSame([10, 100, 1000, null], self::sums($ends, 'key', following(1), following(PHP_INT_MAX)));
    }

    public function test_days_keep_the_time_of_day_and_hours_are_elapsed(): void
    {
        $frame = self::moments('2024-03-30 11:30 +01:00', '2024-03-30 12:00 +01:00', '2024-03-31 12:00 +02:00')
            ->withColumn('key', to_timezone(ref('key'), 'Europe/Warsaw'));

        self::assertSame([1, 11, 110], self::sums($frame, 'key', preceding(1, 'day'), current_row()));
        self::assertSame([1, 11, 111], self::sums($frame, 'key', preceding(24, 'hours'), current_row()));
    }

    public function test_a_frame_of_months_can_move_back(): void
    {
        $frame = self::moments(
            '2024-02-29 06:00',
            '2024-02-29 18:00',
            '2024-03-30 20:00',
            '2024-03-31 03:00',
            '2024-03-31 12:00',
        );
        $month = preceding(1, 'month');

        self::assertSame([1, 11, 100, 1111, 11_110], self::sums($frame, 'key', $month, current_row()));
        self::assertSame([null, null, 11, null, 1], self::sums($frame, 'key', unbounded_preceding(), $month));
        self::assertSame(
            [1.0, 5.5, 100.0, 55.0, 550.0],
            self::column($frame, median('value')->over(window()->orderBy('key')->rangeBetween($month, current_row()))),
        );
    }

    public function test_ties_need_no_single_key(): void
    {
        $window = window()->orderBy('key', 'key')->rangeBetween(current_row(), unbounded_following());

        self::assertSame([3, 2, 2], self::column(self::keyed(['a', 'b', 'b']), count()->over($window)));
    }

    public function test_a_range_that_does_not_fit_its_key_is_refused(): void
    {
        $instants = self::moments('2024-01-01 10:00');
        $cases = [
            'Give a unit' => [$instants, preceding(6)],
            'Leave the unit out' => [self::keyed([1]), preceding(6, 'days')],
            'Count days or more' => [self::moments('2024-01-01'), preceding(6, 'hours')],
            'Order the window by a number' => [self::keyed(['a']), preceding(6)],
            'too far' => [$instants, preceding(PHP_INT_MAX, 'hours')],
        ];

        foreach ($cases as $message => [$frame, $start]) {
            self::assertFails(
                InvalidArgumentException::class,
                [$message, '"key"'],
                static fn() => self::sums($frame, 'key', $start, current_row()),
            );
        }

        $calls = [
            'ordered by one column' => static fn() => self::column(
                $instants,
                count()->over(window()->rangeBetween(preceding(1), current_row())),
            ),
            'Give rangeBetween() the earlier end first' =>
                static fn() => window()->rangeBetween(current_row(), preceding(1, 'day')),
            'use rangeBetween()' => static fn() => window()->rowsBetween(preceding(1, 'day'), current_row()),
            'counts whole rows' => static fn() => window()->rowsBetween(preceding(1.5), current_row()),
            'whole units' => static fn() => preceding(1.5, 'days'),
            '0 or more' => static fn() => following(NAN),
        ];

        foreach ($calls as $message => $call) {
            self::assertFails(InvalidArgumentException::class, $message, $call);
        }
    }

    public function test_nulls_can_be_ignored(): void
    {
        $frame = self::keyed([null, 1, null, null, 4, 5, null, 7])->withColumn('part', ref('id')->lessThan(6));
        $window = window()->partitionBy('part')->orderBy('id');
        $ahead = $window->rowsBetween(current_row(), unbounded_following());

        self::assertSame(
            [null, 1, 1, 1, 4, 5, null, 7],
            self::column($frame, last('key', ignoreNulls: true)->over($window)),
        );
        self::assertSame([1, 1, 4, 4, 4, 5, 7, 7], self::column($frame, first('key', ignoreNulls: true)->over($ahead)));
        self::assertSame([5, 5, 5, 5, 5, 5, 7, 7], self::column($frame, last('key')->over($ahead)));
        self::assertSame(array_fill(0, 8, null), self::column($frame, first('key')->over($window)));
        self::assertSame(
            [null, null, 1, 1, 1, 4, null, null],
            self::column($frame, lag('key', ignoreNulls: true)->over($window)),
        );
        self::assertSame(
            [4, 5, 5, 5, 0, 0, 0, 0],
            self::column($frame, lead('key', 2, 0, ignoreNulls: true)->over($window)),
        );
        self::assertSame(
            [null, 1, null, null, 4, 5, null, 7],
            self::column($frame, lag('key', 0, ignoreNulls: true)->over($window)),
        );
    }

    public function test_each_statistic_of_a_frame_is_that_of_its_rows(): void
    {
        $frame = self::keyed([3.5, null, -1.25, 8.0, 8.0, null, 2.0, 7.75]);
        $functions = [quantile('key', 0.3), stddev('key'), corr('key', 'id'), max_by('id', 'key'), min_by('id', 'key')];

        foreach ([[2, 1], [9, 0], [0, 0]] as [$before, $after]) {
            $window = window()->orderBy('id')->rowsBetween(preceding($before), following($after));

            foreach ($functions as $function) {
                foreach (self::column($frame, $function->over($window)) as $id => $actual) {
                    $rows = $frame->filter(ref('id')->between($id - $before, $id + $after + 1));
                    $expected = $rows->aggregate($function)->fetch()->toArray(false)[0][0];

                    self::assertSame($expected === null, $actual === null);
                    self::assertEqualsWithDelta($expected, $actual, 1e-12);
                }
            }
        }
    }

    private static function keyed(array $keys): DataFrame
    {
        return self::flow()
            ->read(from_array(array_map(static fn($id) => [
                'id' => $id,
                'key' => $keys[$id],
                'value' => 10 ** $id,
            ], array_keys($keys))));
    }

    private static function moments(string ...$texts): DataFrame
    {
        return self::keyed(array_map(
            static fn($text) => new DateTimeImmutable($text, new \DateTimeZone('UTC')),
            $texts,
        ));
    }

    private static function sums(DataFrame $frame, $order, $start, $end): array
    {
        return self::column($frame, sum('value')->over(window()->orderBy($order)->rangeBetween($start, $end)));
    }

    private static function column(DataFrame $frame, $function): array
    {
        return $frame->withColumn('result', $function)->sortBy('id')->fetch()->reduceToArray('result');
    }
}
