<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Expressions;

use Flow\ETL\DSL;
use Flow\ETL\Functions\AggregateExpression;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\WindowExpression;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\SortOrder;

use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\collect;
use function Flow\ETL\DSL\collect_unique;
use function Flow\ETL\DSL\corr;
use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\current_row;
use function Flow\ETL\DSL\dense_rank;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\following;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\last;
use function Flow\ETL\DSL\lead;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\max_by;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\min_by;
use function Flow\ETL\DSL\preceding;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\rank;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\stddev;
use function Flow\ETL\DSL\string_agg;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\unbounded_following;
use function Flow\ETL\DSL\unbounded_preceding;
use function Flow\ETL\DSL\window;

/** Aggregates and windows over `Samples::groups()`. */
final class SummaryCases
{
    /** @return list<AggregateExpression> those that a window takes with any frame */
    public static function summaries(): array
    {
        return [
            DSL\count(),
            sum('i'),
            average('d'),
            DSL\min('s'),
            DSL\max('f'),
            stddev('f'),
            corr('i', 'f'),
            DSL\count('s'),
            sum('f'),
            sum('d'),
            sum('w'),
            average('i'),
            average('f'),
            average('w'),
            average('d', 1),
            average('d', 12),
            average('i', 2),
            stddev('i'),
            stddev('d'),
            DSL\min('f'),
            DSL\max('s'),
            DSL\min('b'),
            DSL\max('w'),
            DSL\max('t'),
            sum('i')->filter(ref('b')),
            sum('i', exact: true),
        ];
    }

    /** @return list<AggregateExpression> */
    public static function ofGroups(): array
    {
        return [
            first('s'),
            last('s'),
            max_by('id', 'k'),
            collect('s'),
            collect_unique('s'),
            count_distinct('f'),
            string_agg('s'),
            median('d'),
            quantile('f', 0.3),
            ...self::summaries(),
            first('f', true),
            last('f', true),
            min_by('s', 'k'),
            min_by('id', 'f'),
            min_by('id', 's'),
            max_by('id', 'f'),
            max_by('id', 'w'),
            max_by('s', 't'),
            collect('f'),
            collect_unique('d'),
            collect_unique('t'),
            count_distinct('s'),
            string_agg('s', '${env:HOME}\'', SortOrder::DESC),
            string_agg('s', "\xff", SortOrder::ASC),
            median('i'),
            median('f'),
            quantile('d', 0.95),
            quantile('w', 0.125),
            quantile('i', 0.0),
            quantile('d', 1.0),
            DSL\count()->filter(ref('b')),
            first('s')->filter(ref('b')),
            last('s')->filter(ref('b')),
            collect('i')->filter(ref('b')),
            collect_unique('i')->filter(ref('b')),
            max_by('id', 'k')->filter(ref('b')),
            sum(lit(null)),
            average(lit(null)),
            DSL\max(lit(null)),
            collect(lit(null)),
            first(lit(null)),
            median(lit(null)),
            string_agg(lit(null)),
            count_distinct(lit(null)),
        ];
    }

    /** @return array<string, list<WindowExpression>> */
    public static function ofWindows(): array
    {
        $whole = window()->partitionBy('g');
        $edges = [first('s'), last('s'), first('s', true), last('s', true)];
        $few = [DSL\count(), sum('i'), DSL\min('id')];
        $over = static fn(Window $window, array $functions): array => array_map(static fn($function) => $function->over(
            $window,
        ), $functions);
        $cases = [
            'whole' => $over($whole, [
                ...self::summaries(),
                ...$edges,
                min_by('id', 'k'),
                max_by('id', 'f'),
                max_by('id', 's'),
                first('s')->filter(ref('b')),
                lag('s'),
            ]),
            'no keys' => $over(window(), [...$few, ...$edges]),
            'floats' => [
                rank()->over(window()->orderBy('f')),
                DSL\count()->over(window()->partitionBy('f')),
                dense_rank()->over(window()->orderBy(ref('s')->desc(), 'w')),
            ],
            'sliding' => $over($whole->orderBy('k')->rowsBetween(preceding(2), following(1)), self::summaries()),
        ];
        $frames = [
            [unbounded_preceding(), current_row()],
            [current_row(),         unbounded_following()],
            [preceding(2),       preceding(1)],
            [following(1),       unbounded_following()],
            [unbounded_preceding(), preceding(1)],
            [preceding(1),       following(3)],
            [current_row(),         current_row()],
            [unbounded_preceding(), unbounded_following()],
        ];

        foreach ([
            ref('k')->asc(),
            ref('k')->desc(),
            ref('k')->asc(NullsOrder::LAST),
            ref('k')->desc(NullsOrder::FIRST),
        ] as $key) {
            $ordered = $whole->orderBy($key);
            $cases["by {$key->toString()}"] = $over($ordered, [
                row_number(),
                rank(),
                dense_rank(),
                lag('s'),
                lead('d', 2, 1),
                lag('i', 2, -1, true),
                lead('s', 1, null, true),
                lag('s', 0, 'x', true),
                ...$few,
                ...$edges,
            ]);
            $cases["frames by {$key->toString()}"] = array_merge(...array_map(static fn(array $ends): array => [
                ...$over($ordered->rowsBetween(...$ends), [...$few, ...$edges]),
                ...$over($ordered->rangeBetween(...$ends), $few),
            ], $frames));
        }

        $cases['ranges'] = [
            sum('i')->over($whole->orderBy('d')->rangeBetween(preceding(0.05), following(2.7))),
            sum('i')->over($whole->orderBy(ref('t')->desc())->rangeBetween(
                preceding(1, 'day'),
                following(12, 'hours'),
            )),
            sum('i')->over($whole->orderBy(ref('t')->cast('date'))->rangeBetween(preceding(2, 'days'), current_row())),
            sum('i')->over($whole->orderBy('i')->rangeBetween(preceding(PHP_INT_MAX), following(PHP_INT_MAX))),
        ];

        return $cases;
    }
}
