<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation\AddRowIndex;
use Flow\ETL\API\Transformation\Limit;
use Flow\ETL\API\Transformation\Offset;
use Flow\ETL\API\Transformation\Rename;
use Flow\ETL\API\Transformation\Select;
use Flow\ETL\API\Transformations;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\Operators\GroupBy;
use Flow\ETL\Operators\Transformer\AddRowIndex\StartFrom;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema\Validator\SelectiveValidator;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Parity\User\SameRightSide;

use function Flow\ETL\DSL\aggregate;
use function Flow\ETL\DSL\constraint_unique;
use function Flow\ETL\DSL\df;
use function Flow\ETL\DSL\fetch;
use function Flow\ETL\DSL\filter;
use function Flow\ETL\DSL\for_each;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\get_as_array;
use function Flow\ETL\DSL\get_each_as_array;
use function Flow\ETL\DSL\group_by;
use function Flow\ETL\DSL\hash_group_by;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\on_error;
use function Flow\ETL\DSL\pivot;
use function Flow\ETL\DSL\pivot_values;
use function Flow\ETL\DSL\print_rows;
use function Flow\ETL\DSL\print_schema;
use function Flow\ETL\DSL\read;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\refs;
use function Flow\ETL\DSL\rename;
use function Flow\ETL\DSL\rename_style;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\select;
use function Flow\ETL\DSL\skip_rows_handler;
use function Flow\ETL\DSL\sort_by;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_output;
use function Flow\ETL\DSL\with_column;

/** Calls each function on the result of the one before, as the pipe operator does. */
final class PipeTest extends ChainTestCase
{
    private const IRREGULAR = [
        'collect' => 'collect_rows',
        'count' => 'count_rows',
        'schema' => 'get_schema',
        'match' => 'match_schema',
        'toArray' => 'fetch_array',
    ];

    public function test_every_verb_and_trigger_has_a_function_with_its_parameters(): void
    {
        foreach (array_diff(get_class_methods(DataFrame::class), [
            '__construct',
            'aggregate',
            'withColumn',
            'getIterator',
            'extractor',
            'orHeartbeat',
        ]) as $method) {
            $function = 'Flow\ETL\DSL\\' . (self::IRREGULAR[$method] ?? StringStyles::SNAKE->convert($method));
            $signature = static fn($code) => array_map(
                StringStyles::SNAKE->convert(...),
                array_column($code->getParameters(), 'name'),
            );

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

    public function test_transformations_apply_the_classes_of_the_verbs_in_order(): void
    {
        $steps = new Transformations(
            new Offset(2),
            new Limit(limit: 2),
            new AddRowIndex('place', StartFrom::ONE),
            new Transformations(new Rename('n', 'number'), new Select('place', 'number')),
        );

        self::assertSame(
            [['place' => 1, 'number' => 2], ['place' => 2, 'number' => 3]],
            self::numbers(9)->with($steps)->fetch()->toArray(),
        );
        self::assertSame(9, self::numbers(9)->with(new Transformations())->count());
    }

    /** @dataProvider verbs */
    public function test_a_function_plans_what_its_method_plans(string $function, string $method, array $given): void
    {
        $frame = self::numbers(3)->withColumn('k', ref('n')->mod(2));
        $plan = static fn(DataFrame $frame): string => $frame->explain()->toString(Stage::unoptimized);
        $verb = ('Flow\ETL\DSL\\' . $function)(...$given);

        self::assertSame($plan($frame->{$method}(...array_values($given))), $plan($verb($frame)));
        self::assertNotSame($plan($frame), $plan($verb($frame)));
    }

    public function test_a_trigger_gives_and_prints_what_its_method_does(): void
    {
        $frame = self::pipe(self::numbers(5)->withColumn('x', self::failingAt(3)), on_error(skip_rows_handler()));
        $show = static fn(Rows $rows) => print $rows->count();
        $outcome = static function (callable $trigger) use ($frame): array {
            ob_start();
            $result = $trigger($frame);

            return [is_iterable($result) ? [...$result] : $result, ob_get_clean()];
        };

        self::assertSame(4, $frame->count());

        foreach ([
            [get_as_array(), $frame->getAsArray(...)],
            [get_each_as_array(), $frame->getEachAsArray(...)],
            [for_each($show), static fn() => $frame->forEach($show)],
            [print_rows(2, 1), static fn() => $frame->printRows(2, 1)],
            [print_schema(), static fn(DataFrame $given) => $given->printSchema()],
        ] as [$function, $method]) {
            self::assertSame($outcome($method), $outcome($function));
            self::assertNotSame([null, ''], $outcome($function));
        }
    }

    public static function verbs(): array
    {
        $other = df()->read(from_array([['n' => 1]]));
        $lookup = new SameRightSide(from_array([['n' => 1]]));

        return [
            ['drop', 'drop', ['k', 'x']],
            ['rename_each', 'renameEach', [rename_style(StringStyles::UPPER)]],
            ['with_columns', 'withColumns', [['m' => ref('n')]]],
            ['filters', 'filters', [[ref('n')->isEven(), ref('k')->isOdd()]]],
            ['until', 'until', [ref('n')->isEven()]],
            ['aggregate_by', 'aggregateBy', ['group_by' => (new GroupBy('k'))->aggregate(sum('n'))]],
            ['join', 'join', ['data_frame' => $other, 'on' => join_on(['n' => 'n']), 'type' => 'inner']],
            ['join_each', 'joinEach', [$lookup, join_on(['n' => 'n']), 'inner']],
            ['cross_join', 'crossJoin', ['data_frame' => $other, 'prefix' => 'r_']],
            ['drop_duplicates', 'dropDuplicates', ['k']],
            ['duplicate_row', 'duplicateRow', [ref('n')->isEven(), with_column('k', ref('n'))]],
            ['batch_size', 'batchSize', [2]],
            ['collect_rows', 'collect', []],
            ['batch_by', 'batchBy', ['column' => 'k', 'min_size' => 2]],
            ['repartition', 'repartition', ['k', 'n']],
            ['cache', 'cache', ['id' => 'kept', 'cache_batch_size' => 2]],
            ['match_schema', 'match', [schema(int_schema('n')), new SelectiveValidator()]],
            ['constrain', 'constrain', [constraint_unique('n'), constraint_unique('k')]],
            ['collect_refs', 'collectRefs', [refs()]],
            ['void', 'void', []],
            ['with', 'with', [new Limit(1)]],
            ['write', 'write', [to_output()]],
        ];
    }

    private static function pipe(mixed $value, callable ...$functions): mixed
    {
        return array_reduce($functions, static fn(mixed $input, callable $function) => $function($input), $value);
    }
}
