<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\current_row;
use function Flow\ETL\DSL\dense_rank;
use function Flow\ETL\DSL\following;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\lead;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\min;
use function Flow\ETL\DSL\preceding;
use function Flow\ETL\DSL\rank;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\unbounded_following;
use function Flow\ETL\DSL\unbounded_preceding;
use function Flow\ETL\DSL\window;
use function Flow\Types\DSL\type_decimal;

final class WindowTest extends FlowTestCase
{
    public function test_ranks_come_out_partition_by_partition(): void
    {
        $window = window()->partitionBy(ref('team'))->orderBy(ref('score')->desc());
        $rows = self::scores()
            ->withColumns([
                'number' => row_number()->over($window),
                'rank' => rank()->over($window),
                'dense' => dense_rank()->over($window),
            ])
            ->select('id', 'number', 'rank', 'dense')
            ->fetch();

        self::assertSame(
            [[3, 1, 1, 1], [1, 2, 2, 2], [4, 3, 2, 2], [6, 4, 4, 3], [2, 1, 1, 1], [5, 2, 1, 1]],
            $rows->toArray(false),
        );
    }

    public function test_the_default_frame_is_the_partition_or_ends_with_the_ties(): void
    {
        $teams = window()->partitionBy(ref('team'));

        self::assertSame([40, 40, 40, 40, 20, 20], self::column(self::scores(), sum('score')->over($teams)));
        self::assertSame(
            [null, 20, 20, 40, 20, 20],
            self::column(self::scores(), sum('score')->over($teams->orderBy('score'))),
        );
        self::assertSame([1, 3, 3, 4, 2, 2], self::column(self::scores(), count()->over($teams->orderBy('score'))));
    }

    public function test_every_frame_gives_what_the_aggregate_gives_for_its_rows(): void
    {
        $values = [3.5, null, -1.25, 1.0e100, 8.0, INF, 2.0, null, null, 7.75, -0.5];
        $frame = self::values($values);
        $bound = static fn(int $distance) => match (true) {
            $distance === -99 => unbounded_preceding(),
            $distance === 99 => unbounded_following(),
            $distance === 0 => current_row(),
            default => $distance < 0 ? preceding(-$distance) : following($distance),
        };

        foreach ([
            [-99, 0],
            [-99, -2],
            [-99, 99],
            [0, 99],
            [2, 99],
            [-2, 0],
            [-1, 1],
            [0, 0],
            [-3, -2],
            [1, 4],
            [20, 30],
        ] as [$start, $end]) {
            foreach ([sum('v'), sum('v', exact: true), average('v'), count('v'), min('v'), max('v')] as $aggregate) {
                $expected = array_map(
                    static fn(int $row) => $frame
                        ->filter(ref('id')->greaterThanEqual($row + $start)->and(ref('id')->lessThanEqual($row + $end)))
                        ->aggregate([$aggregate])
                        ->fetch()
                        ->toArray(false)[0][0],
                    array_keys($values),
                );

                self::assertSame(
                    $expected,
                    self::column($frame, $aggregate->over(window()->rowsBetween($bound($start), $bound($end)))),
                    $aggregate::class . " from {$start} to {$end}",
                );
            }
        }
    }

    public function test_frames_stop_at_the_partition_however_far_they_reach(): void
    {
        $window = window()->partitionBy(ref('team'))->rowsBetween(preceding(PHP_INT_MAX), following(PHP_INT_MAX));

        self::assertSame([4, 4, 4, 4, 2, 2], self::column(self::scores(), count()->over($window)));
        self::assertSame([0, 0, 0, 0, 0, 0], self::column(self::scores(), lead('id', PHP_INT_MAX, 0)->over($window)));
    }

    public function test_integers_and_decimals_sum_exactly_and_only_a_frames_total_can_overflow(): void
    {
        $numbers = self::values([PHP_INT_MAX, 5, -6]);
        $running = window()->rowsBetween(unbounded_preceding(), current_row());
        $prices = self::values(['0.10', '0.20'])->withColumn('v', ref('v')->cast(type_decimal(5, 2)));

        self::assertSame(array_fill(0, 3, PHP_INT_MAX - 1), self::column($numbers, sum('v')->over(window())));
        self::assertSame(['0.10', '0.30'], self::column($prices, sum('v')->over($running)));
        self::assertFails(
            EvaluationException::class,
            'The sum of column "v"',
            static fn() => self::column($numbers, sum('v')->over($running)),
        );
    }

    public function test_lag_and_lead_use_the_default_only_beyond_the_partition(): void
    {
        $window = window()->partitionBy(ref('team'))->orderBy(ref('id')->desc());

        self::assertSame(
            [-1, null, 10, 20, -1, 10],
            self::column(self::scores(), lag('score', default: -1)->over($window)),
        );
        self::assertSame(
            [30, 10, null, null, null, null],
            self::column(self::scores(), lead(ref('id')->multiply(10), 2)->over($window)),
        );
    }

    public function test_it_replaces_a_column_in_place_and_casts_to_a_definition(): void
    {
        $rows = self::values([5, 7])
            ->withColumn(str_schema('id'), row_number()->over(window()->orderBy(ref('v')->desc())))
            ->fetch();

        self::assertSame([['id' => '1', 'v' => 7], ['id' => '2', 'v' => 5]], $rows->toArray());
    }

    public function test_no_rows_give_no_rows(): void
    {
        self::assertSame([], self::column(self::scores()->limit(0), sum('score')->over(window())));
    }

    public function test_a_later_filter_or_limit_does_not_shrink_the_window(): void
    {
        $this->file('team=a/part.csv', "id,unused\n1,x\n2,x\n");
        $this->file('team=b/part.csv', "id,unused\n3,x\n");
        $frame = self::flow()->read(from_csv($this->path()))->withColumn('total', sum('id')->over(window()));

        self::assertSame([[6]], $frame->filter(ref('team')->equals('b'))->select('total')->fetch()->toArray(false));
        self::assertSame([[6]], $frame->select('total')->fetch(1)->toArray(false));
    }

    public function test_mistakes_are_found_before_a_row_is_read(): void
    {
        $schema = static fn($function) => static fn() => self::scores()->withColumn('x', $function)->schema();

        self::assertFails(InvalidArgumentException::class, 'rank() needs a window', $schema(rank()));
        self::assertFails(InvalidArgumentException::class, 'sum() needs a window', $schema(sum('id')));
        self::assertFails(InvalidArgumentException::class, 'Add orderBy()', $schema(rank()->over(window())));
        self::assertFails(
            InvalidArgumentException::class,
            '0.5, does not fit integer',
            $schema(lag('id', default: 0.5)->over(window())),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'a plain value',
            $schema(lag('id', default: ref('id'))->over(window())),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            'taem',
            $schema(count()->over(window()->partitionBy(ref('taem')))),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'can hold no row',
            static fn() => window()->rowsBetween(following(1), current_row()),
        );
        self::assertFails(InvalidArgumentException::class, 'an offset of 0 or more', static fn() => preceding(-1));
    }

    public function test_explain_shows_the_window(): void
    {
        $plan = self::scores()
            ->withColumn('best', max('score')->over(window()->partitionBy(ref('team'))->orderBy('id')))
            ->explain();

        self::assertStringContainsString('#2 WindowColumn', $plan->toString());
        self::assertMatchesRegularExpression(
            '/Column: best = max\(score\).*Partition by: team.*Sort by: id asc/s',
            $plan->toString(Stage::physical),
        );
    }

    private static function column(DataFrame $frame, mixed $function): array
    {
        return $frame->withColumn('result', $function)->fetch()->reduceToArray('result');
    }

    private static function values(array $values): DataFrame
    {
        return self::flow()
            ->read(from_array(array_map(static fn($id, $v) => ['id' => $id, 'v' => $v], array_keys($values), $values)));
    }

    private static function scores(): DataFrame
    {
        return self::flow()
            ->read(from_array([
                ['id' => 1, 'team' => 'red', 'score' => 10],
                ['id' => 2, 'team' => null, 'score' => 10],
                ['id' => 3, 'team' => 'red', 'score' => 20],
                ['id' => 4, 'team' => 'red', 'score' => 10],
                ['id' => 5, 'team' => null, 'score' => 10],
                ['id' => 6, 'team' => 'red', 'score' => null],
            ]));
    }
}
