<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\String\StringStyles;
use Flow\Tests\Frame\Fixtures\Numbers;

use function Flow\ETL\DSL\aggregate;
use function Flow\ETL\DSL\fetch;
use function Flow\ETL\DSL\filter;
use function Flow\ETL\DSL\group_by;
use function Flow\ETL\DSL\hash_group_by;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\pivot;
use function Flow\ETL\DSL\pivot_values;
use function Flow\ETL\DSL\read;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\rename;
use function Flow\ETL\DSL\select;
use function Flow\ETL\DSL\sort_by;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\with_column;

/** Calls each function on the result of the one before, as the pipe operator does. */
final class PipeTest extends ChainTestCase
{
    private const IRREGULAR = [
        'collect' => 'collect_rows',
        'count' => 'count_rows',
        'schema' => 'get_schema',
        'match' => 'match_schema',
    ];

    public function test_every_verb_and_trigger_has_a_function_with_its_parameters(): void
    {
        foreach (array_diff(get_class_methods(DataFrame::class), [
            '__construct',
            'aggregate',
            'withColumn',
            'getIterator',
        ]) as $method) {
            $function = 'Flow\ETL\DSL\\' . (self::IRREGULAR[$method] ?? StringStyles::SNAKE->convert($method));
            $signature = static fn($code) => array_map(strval(...), array_column($code->getParameters(), 'name'));

            self::assertSame(
                $signature(new \ReflectionMethod(DataFrame::class, $method)),
                $signature(new \ReflectionFunction($function)),
                $method,
            );
        }
    }

    public function test_a_chain_of_functions_gives_what_the_methods_give(): void
    {
        $rows = self::pipe(
            self::flow(),
            read(new Numbers(9)),
            filter(ref('n')->greaterThan(0)),
            with_column('k', ref('n')->mod(2)),
            group_by('k'),
            aggregate(sum('n'), max('n')),
            sort_by('k'),
            rename('n_sum', 'total'),
            select('total', 'n_max'),
            fetch(),
        );

        self::assertSame([['total' => 20, 'n_max' => 8], ['total' => 16, 'n_max' => 7]], $rows->toArray());
    }

    public function test_aggregate_also_follows_a_frame_or_a_pivot(): void
    {
        $keyed = self::numbers(4)->withColumn('k', ref('n')->mod(2));

        self::assertSame(
            [[6]],
            self::pipe($keyed, aggregate([sum('n')], algorithm: hash_group_by()), fetch())->toArray(false),
        );
        self::assertSame(
            [[2, 4]],
            self::pipe($keyed, group_by([]), pivot(ref('k'), pivot_values(0, 1)), aggregate(sum('n')), fetch())
                ->toArray(false),
        );
    }

    private static function pipe(mixed $value, callable ...$functions): mixed
    {
        return array_reduce($functions, static fn(mixed $input, callable $function) => $function($input), $value);
    }
}
