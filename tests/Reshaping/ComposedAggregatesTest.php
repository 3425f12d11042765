<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Operators\GroupBy;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\aggregate;
use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\collect;
use function Flow\ETL\DSL\collect_unique;
use function Flow\ETL\DSL\concat_ws;
use function Flow\ETL\DSL\corr;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\discover_pivot_values;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\group_by;
use function Flow\ETL\DSL\hash_group_by;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\last;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\max_by;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\memory_sort;
use function Flow\ETL\DSL\pivot_values;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\rank;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\refs;
use function Flow\ETL\DSL\select;
use function Flow\ETL\DSL\sort_by;
use function Flow\ETL\DSL\string_agg;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\when;
use function Flow\ETL\DSL\window;

final class ComposedAggregatesTest extends FlowTestCase
{
    public function test_aggregates_take_expressions_and_are_expressions(): void
    {
        $result = self::sales()
            ->groupBy('shop')
            ->aggregate(
                sum(when(ref('n')->greaterThan(2), ref('n'), 0))->as('big'),
                count()->as('rows'),
                sum('n')->divide(count())->as('mean'),
                count()->filter(ref('item')->equals('tea'))->as('teas'),
                concat_ws(':', ref('shop'), max('n'))->as('label'),
                lit('x')->as('source'),
            );

        self::assertSame(
            [
                ['shop' => 'a', 'big' => 7, 'rows' => 4, 'mean' => 2.0, 'teas' => 2, 'label' => 'a:4', 'source' => 'x'],
                ['shop' => 'b', 'big' => 6, 'rows' => 2, 'mean' => 3.0, 'teas' => 0, 'label' => 'b:6', 'source' => 'x'],
            ],
            $result->fetch()->toArray(),
        );
        self::assertFalse($result->schema()->get('teas')->isNullable());
    }

    public function test_a_result_without_a_name_is_named_as_it_prints(): void
    {
        $result = self::sales()
            ->groupBy(ref('n')->mod(2))
            ->aggregate(
                count(),
                sum('n'),
                sum(ref('n')->plus(1)),
                sum(ref('n')->plus(1)->as('more')),
                sum('n')->plus(1),
                count()->filter(ref('n')->greaterThan(1)),
            );

        self::assertSame(
            ['n % 2', '_count', 'n_sum', 'sum(n + 1)', 'more', 'sum(n) + 1', 'count() FILTER (WHERE n > 1)'],
            $result->schema()->names(),
        );
    }

    public function test_aggregates_of_two_operands_and_with_options_compose_too(): void
    {
        $doubled = ref('n')->multiply(2);

        self::assertSame(
            [['best' => 'TEA', 'r' => -1.0, 'quantile(n * 2, 0.25)' => 2.0, 'quantile(n * 2, 0.75)' => 8.0]],
            self::sales()
                ->aggregate(
                    max_by('item', $doubled)->filter(ref('shop')->equals('a'))->upper()->as('best'),
                    corr('n', ref('n')->minus(5)->abs())->filter(ref('n')->lessThan(5))->round(9)->as('r'),
                    quantile($doubled, 0.25),
                    quantile($doubled, 0.75),
                )
                ->fetch()
                ->toArray(),
        );
        self::assertSame(
            ['lag(n) OVER ()', 'lag(n, 2) OVER ()'],
            self::sales()->select(lag('n')->over(window()), lag('n', 2)->over(window()))->schema()->names(),
        );
    }

    public function test_a_filter_hides_rows_from_every_kind_of_aggregate(): void
    {
        $other = ref('item')->notEquals('tea');

        self::assertSame(
            [[null, 0, [null, 3, 6, 0], [null, 3, 6, 0], 3.0, 3, 'jam, jam, jam, oil', 9, 3]],
            self::values(
                self::sales()
                    ->aggregate(
                        first('n')->filter($other)->as('first'),
                        last('n')->filter($other)->as('last'),
                        collect('n')->filter($other)->as('all'),
                        collect_unique('n')->filter($other)->as('unique'),
                        median('n')->filter($other)->as('median'),
                        count_distinct('n')->filter($other)->as('distinct'),
                        string_agg('item')->filter($other)->as('items'),
                        sum('n')->filter($other)->as('sum'),
                        sum('n')->filter($other)->filter(ref('shop')->equals('a'))->as('both'),
                    ),
            ),
        );

        $tea = ref('item')->equals('tea');

        self::assertSame(
            [['a', 1, 4, [1, 4], [1, 4]], ['b', null, null, [], []]],
            self::values(
                self::sales()
                    ->groupBy('shop')
                    ->aggregate(
                        first('n')->filter($tea),
                        last('n')->filter($tea),
                        collect('n')->filter($tea),
                        collect_unique('n')->filter($tea),
                    ),
            ),
        );
    }

    public function test_the_last_row_that_passes_a_filter_may_have_null_and_need_not_be_the_last(): void
    {
        self::assertSame(
            [[4, null]],
            self::values(
                self::sales()
                    ->aggregate(
                        last('n')->filter(ref('item')->equals('tea')),
                        last('n')->filter(ref('n')->isNull()->or(ref('n')->equals(1))),
                    ),
            ),
        );
    }

    public function test_a_filter_guards_the_operand(): void
    {
        $inverse = sum(lit(12)->divide(ref('n')));

        self::assertSame([[21.0]], self::values(self::sales()->aggregate($inverse->filter(ref('n')->notEquals(0)))));
        self::assertFails(
            EvaluationException::class,
            'Row 5',
            static fn() => self::sales()->aggregate($inverse)->run(),
        );
    }

    public function test_keys_are_expressions_and_stand_in_expressions(): void
    {
        $parity = ref('n')->mod(2);

        self::assertSame(
            [
                ['store' => 'a', 'n' => 1, 'x' => 'a1', 'y' => 'A', 'total' => 4],
                ['store' => 'b', 'n' => 0, 'x' => 'b0', 'y' => 'B', 'total' => 6],
                ['store' => 'a', 'n' => 0, 'x' => 'a0', 'y' => 'A', 'total' => 4],
            ],
            self::sales()
                ->filter(ref('n')->isNotNull())
                ->groupBy(ref('shop')->as('store'), $parity->as('n'))
                ->aggregate(
                    concat_ws('', ref('store'), $parity)->as('x'),
                    ref('shop')->upper()->as('y'),
                    sum('n')->as('total'),
                )
                ->fetch()
                ->toArray(),
        );
    }

    public function test_windows_stand_around_aggregates_and_inside_them(): void
    {
        self::assertSame(
            [['a', 8 / 14, 1, 4], ['b', 6 / 14, 2, 6]],
            self::values(
                self::sales()
                    ->groupBy('shop')
                    ->aggregate(
                        sum('n')->divide(sum(sum('n'))->over(window()))->as('share'),
                        rank()->over(window()->orderBy(count()->desc()))->as('place'),
                        sum(lag('n')->over(window()->partitionBy('shop')))->as('earlier'),
                    ),
            ),
        );
    }

    public function test_a_pivot_takes_the_same(): void
    {
        $grouped = self::sales()->groupBy(ref('shop')->upper()->as('item'));
        $mean = sum(ref('n')->multiply(2))->divide(count());

        self::assertSame(
            [['item' => 'A', 'tea' => 5.0, 'jam' => 3.0], ['item' => 'B', 'tea' => null, 'jam' => 12.0]],
            $grouped->pivot(ref('item'), pivot_values('tea', 'jam'))->aggregate($mean)->fetch()->toArray(),
        );
        self::assertSame([['A', 1, null, 1], ['B', 1, 0, null]], self::values($grouped
            ->pivot(ref('item'), discover_pivot_values())
            ->aggregate([count()->filter(ref('n')->greaterThan(2))])));
    }

    public function test_no_rows_give_one_group_or_none(): void
    {
        $none = self::sales()->limit(0);
        $aggregations = [count()->filter(ref('n')->isNull())->plus(1), average(ref('n')->plus(1))];

        self::assertSame([[1, null]], self::values($none->aggregate($aggregations)));
        self::assertSame([], self::values($none->groupBy('shop')->aggregate($aggregations)));
    }

    public function test_a_column_may_have_the_name_of_an_expression(): void
    {
        $frame = self::flow()->read(from_array([['n' => 1, 'n + 1' => 10, 'sum(n)' => 100]]));

        self::assertSame(
            [['sum(n)' => 100, 'a' => 2, 'b' => 10, 'c' => 101]],
            $frame
                ->groupBy('sum(n)')
                ->aggregate(
                    sum(ref('n')->plus(1))->as('a'),
                    sum('n + 1')->as('b'),
                    sum('n')->plus(ref('sum(n)'))->as('c'),
                )
                ->fetch()
                ->toArray(),
        );
        self::assertSame([[1, 10, 100]], self::values($frame->sortBy(ref('n')->plus(1))));
    }

    public function test_verbs_take_an_array_or_several_arguments_and_then_an_algorithm(): void
    {
        $sales = self::sales();
        [$total, $rows] = [sum('n')->as('total'), count()->as('rows')];

        foreach ([
            $sales->aggregate($total, $rows),
            $sales->aggregate([$total, $rows], hash_group_by()),
            $sales->aggregate(aggregations: [$total, $rows], algorithm: hash_group_by()),
            $sales->aggregate($total, $rows, hash_group_by()),
            $sales->with(aggregate($total, $rows, null)),
            $sales->with(aggregate(aggregations: [$total, $rows], algorithm: hash_group_by())),
            $sales->aggregateBy((new GroupBy())->aggregate($total, $rows->plus(0)->as('rows'))),
        ] as $frame) {
            self::assertSame([['total' => 14, 'rows' => 6]], $frame->fetch()->toArray());
        }

        foreach ([
            $sales->groupBy('shop', 'item'),
            $sales->groupBy('shop', ref('item'), hash_group_by()),
            $sales->groupBy(columns: refs('shop', 'item'), algorithm: hash_group_by()),
            group_by('shop', 'item')($sales),
        ] as $grouped) {
            self::assertSame([5, 3, 6, 0], $grouped->aggregate([$total, $rows])->fetch()->reduceToArray('total'));
        }

        foreach ([
            $sales->sortBy('shop', ref('n')->desc()),
            $sales->sortBy('shop', ref('n')->desc(), memory_sort()),
            $sales->sortBy(['shop', ref('n')->plus(1)->desc()], algorithm: memory_sort()),
            $sales->with(sort_by(ref('shop')->upper(), ref('n')->desc(), 'item')),
        ] as $sorted) {
            self::assertSame([4, 3, 1, null, 6, 0], $sorted->fetch()->reduceToArray('n'));
            self::assertSame(['shop', 'item', 'n'], $sorted->schema()->names());
        }

        foreach ([
            $sales->select(['n', 'shop']),
            $sales->with(select(['n'], 'shop')),
            $sales->select(refs('n', 'shop')),
        ] as $frame) {
            self::assertSame(['n', 'shop'], $frame->schema()->names());
        }
    }

    public static function mistakes(): array
    {
        return [
            'in withColumn()' => [
                static fn($f) => $f->withColumn('x', sum('n')->plus(1)),
                ['sum(n) is an aggregate', 'over(window())', 'aggregate()'],
            ],
            'in filter()' => [static fn($f) => $f->filter(count()->greaterThan(1)), ['count() is an aggregate']],
            'as a key' => [static fn($f) => $f->groupBy(max('n'))->aggregate(count()), ['max(n) is an aggregate']],
            'in onEach()' => [
                static fn($f) => $f->withColumn('x', lit([1])->onEach(sum('element'))),
                ['sum(element) is an aggregate'],
            ],
            'nested' => [
                static fn($f) => $f->aggregate(max(sum('n')->plus(1))),
                ['cannot be nested', 'max(sum(n) + 1)'],
            ],
            'in a condition' => [
                static fn($f) => $f->aggregate(count()->filter(ref('n')->equals(max('n')))),
                ['cannot be nested'],
            ],
            'no key' => [
                static fn($f) => $f->groupBy('shop')->aggregate(sum('n')->plus(ref('n'))),
                ['"n" must be a key of groupBy()', "first('n')"],
            ],
            'no aggregate' => [static fn($f) => $f->aggregate(lit(1)), ['at least one aggregation']],
            'no window form' => [
                static fn($f) => $f->select(collect('n')->over(window())),
                ['collect() cannot be computed over a window'],
            ],
            'a name' => [
                static fn($f) => $f->aggregate(count(), 'n'),
                ['aggregate() needs aggregations', 'got string'],
            ],
            'a float' => [
                static fn($f) => $f->groupBy('shop', 1.5),
                ['groupBy() needs column names or expressions', 'got float'],
            ],
            'another algorithm' => [
                static fn($f) => $f->sortBy('n', hash_group_by()),
                ['sortBy() needs', 'SortAlgorithmBuilder'],
            ],
            'expand()' => [
                static fn($f) => $f->aggregate(sum(lit([1])->expand())),
                ['expand() cannot be used in an aggregate'],
            ],
            'a type' => [
                static fn($f) => $f->aggregate(sum(ref('n')->greaterThan(1))),
                ['sum() needs', 'n > 1 (boolean)'],
            ],
            'no condition in a window' => [
                static fn($f) => $f->select(count()->filter(ref('n'))->over(window())),
                ['filter() needs a boolean condition'],
            ],
            'no condition' => [
                static fn($f) => $f->aggregate(count()->filter(ref('n'))),
                ['filter() needs a boolean condition, but got n (integer)'],
            ],
        ];
    }

    /** @dataProvider mistakes */
    public function test_a_mistake_is_named_before_any_row_is_read(callable $build, array $fragments): void
    {
        self::assertFails(InvalidArgumentException::class, $fragments, static fn() => $build(self::sales())->schema());
    }

    public function test_a_mistyped_column_lists_only_the_columns_of_the_frame(): void
    {
        foreach ([sum(ref('items')->size()), count()->plus(ref('items')), max('items')] as $mistyped) {
            self::assertFails(
                SchemaDefinitionNotFoundException::class,
                'Did you mean "item"? Available columns: shop, item, n.',
                static fn() => self::sales()
                    ->groupBy(ref('shop')->upper())
                    ->aggregate(sum(ref('n')->plus(1)), $mistyped)
                    ->schema(),
            );
        }
    }

    private static function sales(): DataFrame
    {
        return self::flow()
            ->read(from_array([
                ['shop' => 'a', 'item' => 'tea', 'n' => 1],
                ['shop' => 'a', 'item' => 'jam', 'n' => null],
                ['shop' => 'a', 'item' => 'jam', 'n' => 3],
                ['shop' => 'b', 'item' => 'jam', 'n' => 6],
                ['shop' => 'a', 'item' => 'tea', 'n' => 4],
                ['shop' => 'b', 'item' => 'oil', 'n' => 0],
            ]));
    }

    private static function values(DataFrame $frame): array
    {
        return array_map(array_values(...), $frame->fetch()->toArray());
    }
}
