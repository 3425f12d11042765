<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\ArrayExpand\ArrayExpand;
use Flow\ETL\Operators\GroupBy;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\SortOrder;

use function Flow\ETL\DSL\drop_duplicates;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;

/** Windows, aggregates, pivots, duplicates, repartitioning and expansion. */
final class RandomReshaping
{
    private const NUMBERS = [ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal];

    public function __construct(
        private readonly Dice $dice,
        private readonly RandomValues $values,
        private readonly Schema $schema,
        private readonly string $fresh,
        private readonly RandomPipeline $pipeline,
    ) {}

    /** @return list<array{string, list<Part>}> */
    public function verb(): array
    {
        return $this->dice->pick([
            $this->windowColumn(...),
            $this->windowColumn(...),
            $this->firstPlaces(...),
            $this->twoWindows(...),
            $this->windowInExpression(...),
            $this->composedAggregate(...),
            $this->aggregate(...),
            $this->aggregate(...),
            $this->aggregate(...),
            $this->aggregate(...),
            $this->pivot(...),
            $this->analytic(...),
            $this->analytic(...),
            $this->expand(...),
            $this->dropDuplicates(...),
            fn() => [['repartition', $this->keys()]],
        ])();
    }

    /** In PHP it spills only from its second batch on. */
    public function dropDuplicates(): array
    {
        return [
            ...($this->pipeline->spills ? [['batchSize', [Part::constant(4)]]] : []),
            ['dropDuplicates', $this->keys()],
        ];
    }

    private function analytic(): array
    {
        $dice = $this->dice;
        $fresh = Part::constant($this->fresh);
        $correlation = function (): Part {
            $this->pipeline->sumsFloats = true;

            return Part::dsl('corr', ...array_map(fn() => Part::ref($this->column(...self::NUMBERS)->name()), [0, 1]));
        };

        // The last bits of a correlation near zero are all of its digits, so it is moved away from there.
        $two = Part::constant(2);

        return $dice->pick([
            fn() => [['withColumn', [$this->target(), $this->windowFunction()->then('over', $this->range())]]],
            fn() => [['withColumn', [$this->target(), $this->picking()->then('over', $this->range())]]],
            fn() => [['withColumn', [$fresh, $correlation()->then('over', $this->window())->then('plus', $two)]]],
            fn() => [$this->groupBy(), ['aggregate', [$correlation()->then('plus', $two)->then('as', $fresh)]]],
            fn() => [['with', [$this->keepingLast()]]],
            $this->unpivot(...),
        ])();
    }

    private function keepingLast(): Part
    {
        $keys = Part::list($this->keys());

        return new Part(
            drop_duplicates(...$keys->value, keep: 'last'),
            "drop_duplicates(...{$keys->text}, keep: 'last')",
        );
    }

    private function unpivot(): array
    {
        $kind = ColumnKind::of($this->column()->type());
        $kinds = in_array($kind, self::NUMBERS, true) ? self::NUMBERS : [$kind];
        $names = array_unique(array_map(fn() => $this->column(...$kinds)->name(), range(0, 2)));

        return [['unpivot', array_map(Part::constant(...), [$names, "{$this->fresh} name", $this->fresh])]];
    }

    /** An aggregate that gives the value of one row. */
    private function picking(): Part
    {
        $dice = $this->dice;
        $value = Part::ref($this->column()->name());

        return (
            $dice->chance(50)
                ? Part::dsl($dice->pick(['min_by', 'max_by']), $value, Part::ref($this->column()->name()))
                : Part::dsl($dice->pick(['first', 'last']), $value, Part::constant($dice->chance(70)))
        );
    }

    private function quantile(): Part
    {
        $column = Part::ref($this->column(...self::NUMBERS)->name());

        return Part::dsl('quantile', $column, Part::constant($this->dice->pick([0, 0.1, 0.25, 1 / 3, 0.95, 1])));
    }

    private function range(): Part
    {
        $dice = $this->dice;
        $key = $this->column(ColumnKind::Date, ColumnKind::DateTime, ColumnKind::Time, ...self::NUMBERS);
        $units = match (ColumnKind::of($key->type())) {
            ColumnKind::Date => [null, 'day', 'week', 'month', 'year'],
            ColumnKind::DateTime => ['second', 'hour', 'day', 'month', 'year'],
            ColumnKind::Time => ['microsecond', 'minute', 'hour'],
            default => [null],
        };
        $unit = $dice->pick($units);
        $offsets = $unit === null ? [1, 2, 0.5, 2.25, 40, PHP_INT_MAX] : [1, 2, 30, 400];
        $bound = static fn(int $side) => match (abs($side)) {
            0 => Part::dsl('current_row'),
            3 => Part::dsl($side < 0 ? 'unbounded_preceding' : 'unbounded_following'),
            default => Part::dsl(
                $side < 0 ? 'preceding' : 'following',
                Part::constant($dice->pick($offsets)),
                Part::constant($unit),
            ),
        };
        $start = $dice->between(-3, 1);
        $window = $dice->chance(40) ? Part::dsl('window')->then('partitionBy', $this->keys()[0]) : Part::dsl('window');

        return $window->then('orderBy', Part::ref($key->name())->then(
            $dice->pick(['asc', 'desc']),
            Part::constant($dice->pick(NullsOrder::cases())),
        ))->then('rangeBetween', $bound($start), $bound($dice->between(max($start, -1), 3)));
    }

    private function firstPlaces(): array
    {
        $dice = $this->dice;
        $ranking = Part::dsl($dice->pick(['row_number', 'rank', 'dense_rank']))->then('over', $this->window());
        $test = Part::ref($this->fresh)->then($dice->pick([
            'lessThanEqual',
            'lessThanEqual',
            'lessThan',
            'equals',
            'greaterThan',
        ]), Part::constant($dice->between(1, 3)));

        return [['withColumn', [Part::constant($this->fresh), $ranking]], ['filter', [$test]]];
    }

    /** The first may replace a column that the second is partitioned or ordered by. */
    private function twoWindows(): array
    {
        $window = $this->window();

        return [
            ['withColumn', [$this->target(), Part::dsl('count')->then('over', $window)]],
            [
                'withColumn',
                [
                    Part::constant($this->fresh),
                    Part::dsl('lag', Part::ref($this->column()->name()))->then('over', $window),
                ],
            ],
        ];
    }

    private function windowInExpression(): array
    {
        $dice = $this->dice;
        $fresh = Part::constant($this->fresh);
        $window = fn() => $this->windowFunction()->then('over', $this->window());
        $place = Part::dsl($dice->pick(['row_number', 'rank']))->then('over', $this->window());

        return [$dice->pick([
            static fn() => ['filter', [$place->then('lessThanEqual', Part::constant($dice->between(1, 3)))]],
            fn() => ['filter', [$window()->then('isNull')->then('or', $this->expressions()->condition(0))]],
            fn() => ['withColumn', [$this->target(), $this->expressions()->number(0)->then('minus', $place)]],
            fn() => ['withColumn', [$fresh, $this->filtered($this->ofNumbers('sum'))->then('over', $this->window())]],
            fn() => ['select', [...$this->keys(), $window()->then('as', $fresh), $place]],
            fn() => ['sortBy', [$place->then('desc'), ...$this->keys()]],
        ])()];
    }

    private function composedAggregate(): array
    {
        $dice = $this->dice;
        $fresh = Part::constant($this->fresh);
        $key = $dice->chance(50)
            ? $this->keys()[0]
            : $this->expressions()->condition(0)->then('as', Part::constant("{$this->fresh} key"));
        $any = fn() => $dice->chance(50) ? $this->running($this->column()) : $this->holding();
        $result = $dice->pick([
            fn() => $this->filtered($any()),
            fn() => $this->filtered($any()),
            fn() => $this->filtered(Part::dsl('count'))->then('divide', Part::dsl('count')),
            fn() => Part::dsl($dice->pick(['min', 'max', 'first', 'collect', 'count']), $this->expressions()->any()),
            static fn() => $any()->then('isNull')->then('and', $key->then('isNotNull')),
        ])()->then('as', $fresh);
        $values = Part::dsl('pivot_values', ...array_map(Part::constant(...), [0, 1, 2]));

        return (
            $dice->chance(20)
                ? [
                    ['groupBy', [$key]],
                    ['pivot', [Part::ref($this->column(ColumnKind::Integer)->name()), $values]],
                    ['aggregate', [$result]],
                ]
                : [['groupBy', [$key]], ['aggregate', [Part::list([$result, Part::dsl('count')])]]]
        );
    }

    private function filtered(Part $aggregate): Part
    {
        return $aggregate->then('filter', $this->expressions()->condition(0));
    }

    private function expressions(): RandomExpressions
    {
        return new RandomExpressions($this->dice, $this->values, $this->schema);
    }

    private function windowColumn(): array
    {
        $function = $this->windowFunction();

        return [['withColumn', [$this->target(), $function->then('over', $this->window())]]];
    }

    private function windowFunction(): Part
    {
        $dice = $this->dice;
        $column = $this->column();

        return $dice->pick([
            static fn() => Part::dsl($dice->pick(['row_number', 'rank', 'dense_rank'])),
            static fn() => Part::dsl($dice->pick(['row_number', 'rank', 'dense_rank', 'count'])),
            static fn() => Part::dsl($dice->pick(['count', 'min', 'max']), Part::ref($column->name())),
            fn() => $this->ofNumbers($dice->pick(['sum', 'average'])),
            fn() => $this->ofNumbers('sum'),
            fn() => $this->ofNumbers($dice->pick(['median', 'stddev'])),
            $this->quantile(...),
            $this->picking(...),
            fn() => Part::dsl(
                $dice->pick(['lag', 'lead']),
                Part::ref($column->name()),
                Part::constant($dice->between(0, 3)),
                Part::constant($dice->chance(50) ? null : $this->values->of($column->type())),
                Part::constant($dice->chance(40)),
            ),
            fn() => Part::dsl('lag', $this->expressions()->any()),
        ])();
    }

    private function window(): Part
    {
        $dice = $this->dice;
        $window = Part::dsl('window');
        $order = static fn($name) => Part::ref($name)->then(
            $dice->pick(['asc', 'desc']),
            Part::constant($dice->pick(NullsOrder::cases())),
        );
        $bound = static fn(int $distance) => match (true) {
            abs($distance) === 4 => Part::dsl($distance < 0 ? 'unbounded_preceding' : 'unbounded_following'),
            $distance === 0 => Part::dsl('current_row'),
            default => Part::dsl($distance < 0 ? 'preceding' : 'following', Part::constant(abs($distance))),
        };
        $start = $dice->between(-4, 3);

        $window = $dice->chance(75)
            ? $window->then('partitionBy', ...$dice->chance(90) ? $this->keys() : [$this->expressions()->condition(0)])
            : $window;
        $window = $dice->chance(80)
            ? $window->then('orderBy', ...array_map($order, $dice->some($this->schema->names(), 2)))
            : $window;

        return $dice->chance(50)
            ? $window->then('rowsBetween', $bound($start), $bound($dice->between(max($start, -3), 4)))
            : $window;
    }

    private function aggregate(): array
    {
        $dice = $this->dice;
        $aggregations = [
            ...($dice->chance(40) ? [Part::dsl('count')] : []),
            ...($dice->chance(70) ? array_map($this->running(...), $dice->some($this->schema->all(), 4)) : []),
        ];

        while ($aggregations === [] || $dice->chance(20)) {
            $aggregations[] = $this->holding();
        }

        $keys = Part::list($this->keys());

        return match ($dice->between(1, 8)) {
            1 => [['aggregate', [Part::list($aggregations)]]],
            2 => [[
                'aggregateBy',
                [(new Part(new GroupBy(...$keys->value), "new GroupBy(...{$keys->text})"))->then(
                    'aggregate',
                    ...$aggregations,
                )],
            ]],
            default => [$this->groupBy(), ['aggregate', $aggregations]],
        };
    }

    /** An aggregate whose state has a fixed size. */
    private function running(Definition $column): Part
    {
        $kind = ColumnKind::of($column->type());
        $function = $this->dice->pick([
            'count',
            'first',
            'last',
            ...($kind->isNested() ? [] : ['min', 'max']),
            ...(in_array($kind, self::NUMBERS, true) ? ['sum', 'sum', 'sum', 'average', 'average'] : []),
        ]);

        return $function === 'sum' || $function === 'average'
            ? $this->ofNumbers($function, $column)
            : Part::dsl($function, Part::ref($column->name()));
    }

    /** An aggregate that holds values, or a deviation. */
    private function holding(): Part
    {
        $dice = $this->dice;

        return $dice->pick([
            fn() => Part::dsl(
                $dice->pick(['collect', 'collect_unique', 'count_distinct']),
                Part::ref($this->column()->name()),
            ),
            fn() => Part::dsl('count_distinct', Part::ref($this->column()->name())),
            fn() => Part::dsl(
                'string_agg',
                Part::ref($this->column(ColumnKind::String)->name()),
                Part::constant($dice->pick([', ', ''])),
                Part::constant($dice->pick([null, ...SortOrder::cases()])),
            ),
            fn() => Part::dsl(
                'multiset_hash',
                Part::ref($this->column(ColumnKind::Integer, ColumnKind::String)->name()),
            ),
            fn() => $this->ofNumbers('median'),
            fn() => $this->ofNumbers('stddev'),
            $this->quantile(...),
            $this->picking(...),
        ])();
    }

    private function pivot(): array
    {
        $dice = $this->dice;
        $column = $this->column(ColumnKind::Integer, ColumnKind::String);
        $discovers = $dice->chance(30);
        $values = match (true) {
            $discovers => Part::dsl('discover_pivot_values'),
            ColumnKind::of($column->type()) === ColumnKind::String => Part::dsl('pivot_values', ...array_map(
                Part::constant(...),
                $dice->some(['a', 'ab', 'B', 'PL', 7, null], 4),
            )),
            default => Part::dsl('pivot_values', ...array_map(Part::constant(...), range(-1, $dice->pick([0, 3, 70])))),
        };
        $aggregation = $dice->pick([
            static fn() => Part::dsl('count'),
            fn() => $this->ofNumbers('sum'),
            $this->holding(...),
        ])();

        // With no keys and nothing discovered, no column would be left for the next verb.
        $groupBy = $discovers ? ['groupBy', [Part::list($this->keys())]] : $this->groupBy();

        return [$groupBy, ['pivot', [Part::ref($column->name()), $values]], ['aggregate', [$aggregation]]];
    }

    private function expand(): array
    {
        $dice = $this->dice;
        $container = fn() => (
            $dice->chance(30)
                ? Part::ref($this->column(ColumnKind::String)->name())->then(
                    'split',
                    Part::constant($dice->pick([' ', 'a'])),
                )
                : Part::ref(
                    $this->column(ColumnKind::List, ColumnKind::Map, ColumnKind::Structure, ColumnKind::Json)->name(),
                )
        );
        $expand = static fn() => $container()->then(
            'expand',
            Part::constant($dice->pick([ArrayExpand::VALUES, ...ArrayExpand::cases()])),
        );
        $fields = new Part(
            schema(int_schema('id', true), int_schema('x', true)),
            "schema(int_schema('id', true), int_schema('x', true))",
        );

        return [[
            'withColumn',
            [
                $this->target(),
                $dice->pick([
                    $expand,
                    $expand,
                    static fn() => $expand()->then('isNull')->then('or', $expand()->then('isNull')),
                    static fn() => $container()->then('unpack', $fields),
                ])(),
            ],
        ]];
    }

    private function ofNumbers(string $function, ?Definition $column = null): Part
    {
        $dice = $this->dice;
        $column ??= $dice->chance(8) ? $this->column(ColumnKind::String) : $this->column(...self::NUMBERS);
        $isExact = in_array(ColumnKind::of($column->type()), [ColumnKind::Integer, ColumnKind::Decimal], true);

        if ($function === 'stddev' || $function !== 'median' && !$isExact) {
            $this->pipeline->sumsFloats = true;
        }

        // Rounding would widen the last bits, in which sums of floats may differ.
        $rounding = $function === 'average' && $isExact && $dice->chance(60)
            ? [$dice->pick([0, 2, 2, 12, 30]), $dice->pick(array_slice(Rounding::cases(), 1))]
            : [];

        return Part::dsl($function, Part::ref($column->name()), ...array_map(Part::constant(...), $rounding));
    }

    private function groupBy(): array
    {
        return ['groupBy', [Part::list($this->dice->chance(20) ? [] : $this->keys())]];
    }

    private function keys(): array
    {
        $paths = array_keys(RandomExpressions::paths($this->schema));

        return array_map(Part::ref(...), $this->dice->some([...$this->schema->names(), ...$paths], 2));
    }

    private function target(): Part
    {
        return Part::constant($this->dice->chance(25) ? $this->dice->pick($this->schema->names()) : $this->fresh);
    }

    /** A column of one of these kinds if there is one, else any. */
    private function column(ColumnKind ...$kinds): Definition
    {
        $fitting = array_filter($this->schema->all(), static fn($column) => in_array(
            ColumnKind::of($column->type()),
            $kinds,
            true,
        ));

        return $this->dice->pick($fitting === [] ? $this->schema->all() : $fitting);
    }
}
