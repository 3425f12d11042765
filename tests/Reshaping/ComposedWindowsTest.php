<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_array;
use function Flow\ETL\DSL\to_transformation;
use function Flow\ETL\DSL\when;
use function Flow\ETL\DSL\window;
use function Flow\ETL\DSL\with_column;

final class ComposedWindowsTest extends FlowTestCase
{
    public function test_a_window_stands_inside_an_expression(): void
    {
        $shop = window()->partitionBy('shop')->orderBy('id');
        $frame = self::sales()
            ->withColumn('change', ref('n')->minus(lag('n')->over($shop)))
            ->withColumn('n', ref('n')->divide(sum('n')->over(window()->partitionBy('shop'))));

        self::assertSame(['id', 'shop', 'n', 'change'], $frame->schema()->names());
        self::assertSame(
            [[1, 'a', 0.1, null], [3, 'a', 0.6, 5], [5, 'a', 0.3, -3], [2, 'b', 0.8, null], [4, 'b', 0.2, -6]],
            self::values($frame),
        );
    }

    public function test_a_window_takes_expressions_conditions_and_other_windows(): void
    {
        $all = window()->orderBy('id');
        $rises = when(ref('n')->greaterThan(lag('n')->over($all)), 1, 0);

        self::assertSame(
            [[1, 0, 0, 3], [2, 1, 1, 1], [3, 1, 2, 1], [4, 1, 2, 2], [5, 2, 3, 2]],
            self::values(
                self::sales()
                    ->sortBy('id')
                    ->select(
                        'id',
                        sum($rises)->over($all)->as('rises'),
                        count()->filter(ref('n')->greaterThan(2))->as('large')->over($all),
                        row_number()->over(window()->partitionBy(ref('id')->mod(2))->orderBy(ref('n')->multiply(-1))),
                    ),
            ),
        );
    }

    public function test_a_filter_on_a_ranking_keeps_only_the_first_places_and_reads_only_its_columns(): void
    {
        $file = $this->file('sales.csv', "id,shop,n,note\n1,a,1,x\n2,b,8,x\n3,a,6,x\n4,b,2,x\n5,a,3,x\n6,c,1,x\n");
        $best = self::flow()
            ->read(from_csv($file))
            ->filter(row_number()->over(window()->partitionBy('shop')->orderBy(ref('n')->plus(1)->desc()))->equals(1));
        $plan = $best->select('id')->explain()->toString();

        self::assertSame([[3, 'a', 6, 'x'], [2, 'b', 8, 'x'], [6, 'c', 1, 'x']], self::values($best));
        self::assertStringContainsString('Top: 1 of each partition', $plan);
        self::assertStringContainsString('Columns: id, shop, n' . "\n", $plan);
    }

    public function test_the_first_places_are_found_through_the_columns_that_a_verb_picks(): void
    {
        $place = row_number()->over(window()->partitionBy('shop')->orderBy(ref('n')->multiply(-1)));
        $isFirst = ref('place')->lessThan(2);

        foreach ([
            self::sales()->withColumn('place', $place),
            self::sales()->select('id', $place->as('place')),
        ] as $ranked) {
            self::assertSame([3, 2], $ranked->filter($isFirst)->fetch()->reduceToArray('id'));
            self::assertStringContainsString(
                'Top: 1 of each partition',
                $ranked->filter($isFirst)->explain()->toString(),
            );
        }

        $swapped = self::sales()->withColumn('place', $place)->select('id', ref('n')->as('place'))->filter($isFirst);

        self::assertSame([1], $swapped->fetch()->reduceToArray('id'));
        self::assertStringNotContainsString('Top:', $swapped->explain()->toString());
    }

    public function test_a_filter_is_not_moved_ahead_of_its_window(): void
    {
        $isLater = ref('id')->greaterThan(2);
        $isSecond = row_number()->over(window()->partitionBy('shop')->orderBy('id'))->equals(2);

        self::assertSame([3, 4], self::sales()->filter($isLater->and($isSecond))->fetch()->reduceToArray('id'));
    }

    public function test_select_computes_every_column_from_the_input(): void
    {
        self::assertSame(
            [['n' => 2, 'old' => 1, 'id * 2' => 2, 'x' => 7], ['n' => 2, 'old' => 1, 'id * 2' => 2, 'x' => 8]],
            self::sales()
                ->limit(1)
                ->select(
                    ref('n')->plus(1)->as('n'),
                    ref('n')->as('old'),
                    ref('id')->multiply(2),
                    lit([7, 8])->expand()->as('x'),
                )
                ->fetch()
                ->toArray(),
        );
    }

    public function test_each_window_of_a_verb_sees_the_rows_in_their_input_order(): void
    {
        $rows = self::sales()
            ->select(
                'id',
                sum('n')->over(window()->partitionBy('shop'))->as('total'),
                lag('id')->over(window())->as('previous'),
            );

        self::assertSame([[1, 10, null], [2, 10, 1], [3, 10, 2], [4, 10, 3], [5, 10, 4]], self::values($rows));
    }

    public function test_a_sort_by_an_expression_is_stable_and_holds_few_rows_under_a_limit(): void
    {
        $sorted = self::sales()->sortBy(sum('n')->over(window()->partitionBy('shop')));
        $top = self::sales()->sortBy(ref('n')->minus(4)->abs()->desc())->offset(1)->limit(2);

        self::assertSame([1, 2, 3, 4, 5], $sorted->fetch()->reduceToArray('id'));
        self::assertSame([[1, 'a', 1], [3, 'a', 6]], self::values($top));
        self::assertStringContainsString('Top: 3', $top->explain()->toString());
    }

    public function test_a_sorted_frame_keeps_its_order(): void
    {
        $place = row_number()->over(window()->partitionBy('shop')->orderBy('id'));
        $sorted = self::sales()->sortBy(ref('n')->desc());
        $expected = [[2, 'b', 8, 1], [3, 'a', 6, 2], [5, 'a', 3, 3], [4, 'b', 2, 2], [1, 'a', 1, 1]];
        $first = $sorted->filter($place->lessThanEqual(2));
        $branch = [];
        $sorted->write(to_transformation(with_column('place', $place), to_array($branch)))->run();

        self::assertSame($expected, self::values($sorted->withColumn('place', $place)));
        self::assertSame(
            $expected,
            self::values(self::sales()->sortBy(ref('n')->multiply(-1))->withColumn('place', $place)),
        );
        self::assertSame($expected, array_map(array_values(...), $branch));
        self::assertSame(
            ['1', '2', '3', '2', '1'],
            $sorted->withColumn(str_schema('n'), $place)->fetch()->reduceToArray('n'),
        );
        self::assertSame([2, 3, 4, 1], $first->fetch()->reduceToArray('id'));
        self::assertStringContainsString('Top: 2 of each partition', $first->explain()->toString());
    }

    public function test_like_windows_in_a_row_restore_the_order_once(): void
    {
        $shop = window()->partitionBy('shop')->orderBy('id');
        $frame = self::sales()
            ->sortBy(ref('n')->desc())
            ->withColumn('previous', lag('n')->over($shop))
            ->select('id', 'previous', sum('n')->over($shop), row_number()->over($shop));

        self::assertSame(
            [[2, null, 8, 1], [3, 1, 7, 2], [5, 6, 10, 3], [4, 8, 10, 2], [1, null, 1, 1]],
            self::values($frame),
        );
        self::assertSame(2, substr_count($frame->explain()->toString(Stage::physical), 'SortProcessor'));
    }

    public function test_an_unsorted_frame_is_not_sorted_back(): void
    {
        $frame = self::sales()->withColumn('x', lag('n')->over(window()->partitionBy('shop'))->plus(1));

        self::assertStringNotContainsString('SortProcessor', $frame->explain()->toString(Stage::physical));
    }

    public function test_a_mistake_names_no_column_of_the_planner(): void
    {
        $previous = lag('n')->over(window()->orderBy(ref('id')->plus(1)));

        foreach ([
            $previous->plus(ref('shops')),
            $previous->plus(lag('shops')->over(window())),
            count()->over(window()->partitionBy('shops')),
        ] as $mistyped) {
            self::assertFails(
                SchemaDefinitionNotFoundException::class,
                'Did you mean "shop"? Available columns: id, shop, n.',
                static fn() => self::sales()->sortBy('id')->withColumn('x', $mistyped)->schema(),
            );
        }

        self::assertFails(
            InvalidArgumentException::class,
            'but got lag(n) OVER (ORDER BY id + 1 asc) (integer)',
            static fn() => self::sales()->filter($previous)->schema(),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'lag() needs a window',
            static fn() => self::sales()->select(lag('n')->plus(1))->schema(),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'Compute it with withColumn() first',
            static fn() => self::sales()->duplicateRow($previous->isNull())->schema(),
        );
    }

    private static function sales(): DataFrame
    {
        return self::flow()
            ->read(from_array(array_map(
                static fn(int $id, string $shop, int $n) => ['id' => $id, 'shop' => $shop, 'n' => $n],
                [1, 2, 3, 4, 5],
                ['a', 'b', 'a', 'b', 'a'],
                [1, 8, 6, 2, 3],
            )));
    }

    private static function values(DataFrame $frame): array
    {
        return array_map(array_values(...), $frame->fetch()->toArray());
    }
}
