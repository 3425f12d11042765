<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\GroupedDataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Functions\AggregateExpression;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\Functions\WindowExpression;
use Flow\ETL\Operators\GroupBy;
use Flow\Tests\Formats\TypedColumnsTest;
use Flow\Tests\Parity\User\SameRightSide;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\DataProviderExternal;
use ReflectionClass;
use ReflectionFunction;
use ReflectionMethod;
use stdClass;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\constraint_unique;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\pivot_values;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\rename_map;
use function Flow\ETL\DSL\rename_style;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\skip_rows_handler;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_output;
use function Flow\ETL\DSL\upper;
use function Flow\ETL\DSL\window;
use function Flow\ETL\DSL\with_column;

/** What a user is told of a slip. */
final class MistakesTest extends FlowTestCase
{
    public function test_a_wrong_argument_in_any_place_of_any_verb_shows_the_right_form(): void
    {
        $frame = self::orders();
        $right = [
            ...[
                'dataFrame' => $frame,
                'other' => $frame,
                'right' => $frame,
                'function' => lit(true),
                'functions' => [],
            ],
            ...[
                'references' => [],
                'rules' => [],
                'callback' => strval(...),
                'transformer' => strval(...),
                'size' => 1,
            ],
            ...[
                'limit' => 1,
                'offset' => 1,
                'handler' => skip_rows_handler(),
                'write' => to_output(),
                'schema' => schema(),
            ],
            ...['constraint' => constraint_unique('id'), 'groupBy' => new GroupBy('id'), 'values' => pivot_values('a')],
            ...['factory' => new SameRightSide(from_array([])), 'aggregations' => count(), 'condition' => true],
        ];
        $tried = 0;

        foreach ([$frame, $frame->groupBy('id'), self::flow()] as $subject) {
            foreach ((new ReflectionClass($subject))->getMethods(ReflectionMethod::IS_PUBLIC) as $method) {
                $isVerb = in_array(
                    (string) $method->getReturnType(),
                    ['self', DataFrame::class, GroupedDataFrame::class],
                    true,
                );

                foreach ($isVerb && !in_array($method->name, ['setUp', 'orHeartbeat'], true)
                    ? $method->getParameters()
                    : [] as $wrong) {
                    $arguments = array_map(
                        static fn($parameter) => match (true) {
                            $parameter->name === $wrong->name => new stdClass(),
                            $wrong->name === 'more' && $parameter->name !== 'other' => $method->name === 'aggregate'
                                ? count()
                                : 'id',
                            $parameter->isDefaultValueAvailable() => $parameter->getDefaultValue(),
                            $method->name === 'unpivot' => ['id'],
                            default => $right[$parameter->name] ?? 'id',
                        },
                        array_filter(
                            $method->getParameters(),
                            static fn($each) => !$each->isVariadic() || $each->name === $wrong->name,
                        ),
                    );

                    // Any value is a condition here, as a literal.
                    if ($wrong->name !== 'condition') {
                        self::assertFails(
                            InvalidArgumentException::class,
                            ["{$method->name}() needs ", ", as in {$method->name}(", 'but got stdClass.'],
                            static fn() => $subject->{$method->name}(...$arguments),
                        );
                        $tried++;
                    }
                }
            }
        }

        self::assertGreaterThan(70, $tried);
    }

    public function test_a_wrong_argument_of_a_trigger_shows_the_right_form(): void
    {
        $frame = self::orders();

        foreach (['run', 'fetch', 'forEach', 'explain', 'display', 'printRows', 'printSchema'] as $trigger) {
            foreach ((new ReflectionMethod($frame, $trigger))->getParameters() as $wrong) {
                self::assertFails(
                    InvalidArgumentException::class,
                    ["{$trigger}() needs ", ", as in {$trigger}(", 'but got stdClass.'],
                    static fn() => $frame->{$trigger}(...[$wrong->name => new stdClass()]),
                );
            }
        }
    }

    public function test_a_wrong_argument_of_a_pipe_function_shows_the_right_form(): void
    {
        $frame = self::orders();
        $tried = 0;

        foreach (get_defined_functions()['user'] as $name) {
            $function = new ReflectionFunction($name);
            $count = $function->getNumberOfParameters();

            if ($count === 0 || !str_starts_with(basename($function->getFileName()), 'pipe_')) {
                continue;
            }

            $subject =
                [
                    'read' => self::flow(),
                    'process' => self::flow(),
                    'pivot' => $frame->groupBy('id'),
                ][$function->getShortName()] ?? $frame;

            self::assertFails(
                InvalidArgumentException::class,
                ['() needs ', ', as in ', 'but got stdClass.'],
                static fn() => $name(...array_fill(0, $count, new stdClass()))($subject),
            );
            $tried++;
        }

        self::assertGreaterThan(40, $tried);
    }

    public function test_a_wrong_argument_of_a_function_shows_the_right_form(): void
    {
        $tried = 0;

        foreach (get_defined_functions()['user'] as $name) {
            $function = new ReflectionFunction($name);
            $short = $function->getShortName();

            if (
                in_array(
                    (string) $function->getReturnType(),
                    [AggregateExpression::class, WindowExpression::class],
                    true,
                )
                && $function->getNumberOfParameters() > 0
                || preg_match(
                    '/^flow.etl.dsl.(ref|col|all|any|not|exists|optional|row_hash|array_get|structure_get|array_expand|date_time_format)$/',
                    $name,
                ) === 1
            ) {
                $rest = array_fill(0, \max(0, $function->getNumberOfRequiredParameters() - 1), 'a');

                if ($short !== 'multiset_hash') {
                    self::assertFails(
                        InvalidArgumentException::class,
                        ["{$short}() needs ", ", as in {$short}(", 'but got stdClass.'],
                        static fn() => $name(new stdClass(), ...$rest),
                    );
                    $tried++;
                }
            }
        }

        self::assertGreaterThan(28, $tried);
    }

    public function test_common_slips_in_functions_get_their_cure(): void
    {
        foreach ([
            [['sum() needs ', 'plus()'], static fn() => sum(['a', 'b'])],
            [['sum() needs ', 'but got string'], static fn() => sum('a', 'b')],
            [['sum() needs ', 'but got null'], static fn() => sum(null)],
            [['sum() needs ', 'withColumn()'], static fn() => array_map(sum(...), [static fn() => 1])],
            [['max() needs ', 'greatest()'], static fn() => max('a', 'b')],
            [["quantile('total', 0.95)", 'but got string'], static fn() => quantile('total', '95%')],
            [['lag() needs ', 'but got Window'], static fn() => lag('total', window())],
            [['over() needs a window'], static fn() => sum('total')->over('shop')],
            [['partitionBy() needs ', '"..."'], static fn() => window()->partitionBy(['a', 'b'])],
            [['orderBy() needs ', '"..."'], static fn() => window()->orderBy(['a', 'b'])],
            [['not() needs a condition', "ref('paid')"], static fn() => not('paid')],
            [['and() needs a condition', "PHP's operators"], static fn() => ref('a')->and(ref('b') === 1)],
            [['orNot() needs a condition'], static fn() => ref('a')->orNot(1)],
            [['filter() needs a condition'], static fn() => count()->filter(true)],
            [['onEach() needs '], static fn() => ref('a')->onEach(strtoupper(...))],
            [['ref() needs ', 'an expression'], static fn() => ref(ref('a'))],
            [['process() needs ', 'from_array()'], static fn() => self::flow()->process([['id' => 1]])],
        ] as [$fragments, $slip]) {
            self::assertFails(InvalidArgumentException::class, $fragments, $slip);
        }

        self::assertSame(
            [['2024_sum' => 3]],
            self::flow()
                ->read(from_array([['id' => 1, '2024' => 3]]))
                ->filter(ref(2024)->equals(3))
                ->aggregate(sum(2024))
                ->toArray(),
        );
    }

    public function test_a_string_key_names_its_column(): void
    {
        $frame = self::flow()->read(from_array([['id' => 1, 'n' => 2], ['id' => 1, 'n' => 3]]));

        self::assertSame(
            [['id' => 1, 'm' => 2, 'next' => 3, 'same' => 2]],
            $frame
                ->head(1)
                ->select(['id', 'm' => 'n', 'next' => ref('n')->plus(1)], same: ref('n'))
                ->toArray(),
        );
        self::assertSame(
            [['rows' => 2, 'mean' => 2.5]],
            $frame->aggregate(['rows' => count(), 'mean' => sum('n')->divide(count())])->toArray(),
        );
        self::assertSame([['n_sum' => 5, 'rows' => 2]], $frame->aggregate(sum('n'), rows: count())->toArray());
        self::assertSame(
            [['key' => 1, 'total' => 5]],
            $frame
                ->groupBy(['key' => 'id'])
                ->aggregate(['total' => sum('n')])
                ->toArray(),
        );
        self::assertSame(
            [['id' => 1, 'name' => 'count', 'value' => 2]],
            $frame->head(1)->unpivot(['count' => 'n'])->toArray(),
        );
    }

    public function test_an_argument_too_many_is_not_passed_over(): void
    {
        $frame = self::orders();

        foreach ([
            ['filter', [lit(true), lit(false)], 'and()'],
            ['write', [to_output(), to_output()], 'once for each'],
            ['distinct', ['id'], 'dropDuplicates('],
            ['describe', ['id'], 'select()'],
        ] as [$verb, $arguments, $cure]) {
            foreach ([$frame->{$verb}(...), "Flow\\ETL\\DSL\\{$verb}"] as $call) {
                self::assertFails(
                    InvalidArgumentException::class,
                    ["{$verb}() takes ", $cure],
                    static fn() => $call(...$arguments),
                );
            }
        }
    }

    public function test_errors_of_planning_name_the_way_out(): void
    {
        $frame = self::orders();
        $day = lit('2024-01-01')->toDate();

        self::assertFails(
            Exception::class,
            ['"total_quantile" appears twice', 'as()'],
            $frame->aggregate(quantile('total', 0.5), quantile('total', 0.95))->schema(...),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'date_diff(',
            $frame->select($day->minus($day))->schema(...),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            ['map() got no rows', 'Give it a schema'],
            $frame
                ->filter(lit(false))
                ->map(static fn(array $row) => ['x' => $row['id']])
                ->select('x')->fetch(...),
        );
    }

    public function test_columns_are_named_and_filled_alike_in_every_form(): void
    {
        self::assertSame(
            [['id' => 1, 'next' => 2, 'x' => 'A']],
            self::orders()
                ->select('id')
                ->limit(1)
                ->withColumns([ref('id')->plus(1)->as('next')])
                ->with(with_column('x', 'A'))
                ->toArray(),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'with_column() needs ',
            static fn() => with_column('x', new stdClass()),
        );
        self::assertFails(
            InvalidArgumentException::class,
            ['from_all() needs ', 'from_data_frame()'],
            static fn() => from_all(self::orders()),
        );
    }

    public function test_common_slips_get_their_cure(): void
    {
        $frame = self::orders();

        self::assertFails(
            InvalidArgumentException::class,
            'data_frame()->read($source)',
            static fn() => $frame->join(from_array([]), 'id'),
        );
        self::assertFails(
            InvalidArgumentException::class,
            "PHP's operators",
            static fn() => $frame->filter(ref('id') === 1),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'from_array()',
            static fn() => self::flow()->read([['id' => 1]]),
        );
        self::assertFails(InvalidArgumentException::class, 'but got float', static fn() => $frame->limit(1.5));
        self::assertSame(
            [['x' => 'A', 'y' => 2]],
            $frame->limit('1')->withColumn('x', 'A')->withColumns(['y' => 2])->drop(['id', 'total', 'q1'])->toArray(),
        );
    }

    public function test_a_function_of_a_bare_column_name_gives_what_flow_gives_and_warns_once(): void
    {
        $warnings = [];
        set_error_handler(static function (int $_level, string $message) use (&$warnings): bool {
            $warnings[] = $message;

            return true;
        }, E_USER_WARNING);

        try {
            $rows = self::orders()
                ->select(upper('total'), upper(lit('id')), upper('other'))
                ->head(1)
                ->toArray();
        } finally {
            restore_error_handler();
        }

        self::assertSame(['TOTAL', 'ID', 'OTHER'], array_values($rows[0]));
        self::assertCount(1, $warnings);
        self::assertStringContainsString("Write ref('total') for the column", $warnings[0]);
    }

    public static function faults(): iterable
    {
        yield 'filter' => [static fn(DataFrame $frame) => $frame->filter(ref('totl')->isNull())];
        yield 'type' => [static fn(DataFrame $frame) => $frame->withColumn('x', ref('total')->upper()->plus(1))];
        yield 'select' => [static fn(DataFrame $frame) => $frame->select('id', ref('totl')->plus(1))];
        yield 'drop' => [static fn(DataFrame $frame) => $frame->drop('totl')];
        yield 'group' => [static fn(DataFrame $frame) => $frame->groupBy('id')->aggregate(sum('totl'))];
        yield 'join' => [static fn(DataFrame $frame) => $frame->join($frame, 'totl')];
        yield 'union' => [static fn(DataFrame $frame) => $frame->union($frame->select('id'))];
        yield 'diff' => [static fn(DataFrame $frame) => $frame->diff($frame, 'totl')];
        yield 'check' => [static fn(DataFrame $frame) => $frame->check(['x' => ref('totl')->isNull()])];
        yield 'source' => [static fn() => self::flow()->read(from_csv('/nowhere/orders.csv'))];
        yield 'value' => [static fn(DataFrame $frame) => $frame->withColumn('x', ref('total')->divide(0))];
        yield 'value in a filter' => [static fn(DataFrame $frame) => $frame->filter(ref('id')->divide(0)->isNull())];
        yield 'value in a key' => [static fn(DataFrame $frame) => $frame->sortBy(ref('id')->divide(0))];
        yield 'rule' => [static fn(DataFrame $frame) => $frame->check(['x' => ref('id')->isNull()])];
        yield 'constraint' => [static fn(DataFrame $frame) => $frame->constrain(constraint_unique('q1'))];
    }

    /** @dataProvider faults */
    #[DataProvider('faults')]
    public function test_an_error_at_a_trigger_points_at_the_line_of_its_verb(Closure $verb): void
    {
        $csv = from_csv($this->file('t.csv', "id,total,q1\n1,2.5,0\n2,3.5,0\n"));
        $frame = $verb(self::flow()->read($csv)->filter(ref('id')->isNotNull()));
        $failure = self::assertFails(Exception::class, [], $frame->withColumn('y', 1)->distinct()->fetch(...));
        $site = [__FILE__, (new ReflectionFunction($verb))->getStartLine()];

        self::assertSame($site, [$failure->getFile(), $failure->getLine()], $failure->getMessage());
        self::assertSame($site, [$failure->getTrace()[0]['file'], $failure->getTrace()[0]['line']]);
    }

    public function test_a_value_that_fails_is_traced_to_its_file_and_line(): void
    {
        $this->file('in/a.csv', "id,amount\n1,5\n2,bad\n");
        $this->file('in/b.csv', "id,amount\n3,6\n4,\"7\"\n\n5,oops\n");
        $frame = self::flow()
            ->read(from_csv($this->path('in')))
            ->filter(ref('id')->notEquals(2));
        $place = ['"oops"', 'That row is from line 5 of "', 'in/b.csv".'];
        $calls = 0;
        $counting = $frame->filter(static function () use (&$calls): bool {
            return ++$calls > 0;
        });

        self::assertFails(EvaluationException::class, $place, $frame->select(ref('amount')->cast('integer'))->run(...));
        self::assertFails(
            EvaluationException::class,
            $place,
            $frame->sortBy(ref('id')->desc())->aggregate(sum('amount'))->run(...),
        );
        self::assertFails(
            EvaluationException::class,
            '"oops"',
            $counting->select(ref('amount')->cast('integer'))->run(...),
        );
        self::assertSame(4, $calls, "The user's code does not run again for the sake of a line.");
    }

    public function test_verbs_that_pass_over_absent_columns_refuse_mistyped_ones(): void
    {
        $frame = self::orders();
        $names = static fn(DataFrame $frame) => array_keys($frame->toArray()[0]);

        foreach (['totl', 'toatl', 'Total', 'totals'] as $slip) {
            $cure = "Did you mean \"total\"? Write \"?{$slip}\"";
            self::assertFails(SchemaDefinitionNotFoundException::class, $cure, $frame->drop($slip)->run(...));
            self::assertFails(
                SchemaDefinitionNotFoundException::class,
                $cure,
                $frame->renameEach(rename_map([$slip => 'x']))->run(...),
            );
        }

        self::assertSame(['id', 'total'], $names($frame->drop('?totl', '?q1', 'q2', 'ip', 'c_total', 'legacy')));
        self::assertSame(['id'], $names($frame->drop('totl', 'total', 'q1')));
        self::assertSame(
            ['key', 'total', 'q1'],
            $names($frame->renameEach(rename_map(['?id' => 'key', 'Total' => 'total', '?totl' => 'x']))),
        );
        self::assertSame(
            ['ID', 'sum', 'Q1'],
            $names($frame->renameEach(rename_style(StringStyles::UPPER), rename_map(['TOTAL' => 'sum']))),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            'Did you mean "item"?',
            $frame->rename('id', 'item')->select('itme')->run(...),
        );
    }

    public function test_a_column_that_the_optimizer_leaves_out_is_not_taken_for_a_slip(): void
    {
        $frame = self::flow()->read(from_csv($this->file('t.csv', "total,totals\n1,2\n")));

        self::assertSame([['totals' => 2]], $frame->drop('total')->toArray());
        self::assertSame(
            [['totals' => 2]],
            $frame
                ->renameEach(rename_map(['total' => 'x']))
                ->select('totals')
                ->toArray(),
        );
    }

    /** @dataProvider \Flow\Tests\Formats\TypedColumnsTest::formats */
    #[DataProviderExternal(TypedColumnsTest::class, 'formats')]
    public function test_a_mistyped_nullable_column_is_not_read_as_nulls(string $function, string $extension): void
    {
        if ($extension === 'parquet') {
            self::requireExtension();
        }

        $path = $this->path("t.{$extension}");
        $read = static fn(string ...$names) => self::flow()
            ->read(($function === ''
                ? from_array(self::orders()->toArray())
                : sprintf($function, 'from')($path))->withSchema(schema(
                int_schema('id'),
                ...array_map(static fn($name) => float_schema($name, nullable: true), $names),
            )))
            ->select($names[0])
            ->head(1)
            ->toArray();

        if ($function !== '') {
            self::orders()->write(sprintf($function, 'to')($path))->run();
        }

        self::assertFails(
            SchemaMismatchException::class,
            'column "totl". Did you mean "total"?',
            static fn() => $read('totl'),
        );
        self::assertSame([['totl' => null]], $read('totl', 'total'));
        self::assertSame([['q2' => null]], $read('q2', 'discount'));
    }

    private static function orders(): DataFrame
    {
        return self::flow()
            ->read(from_array([['id' => 1, 'total' => 2.5, 'q1' => 0], ['id' => 2, 'total' => 3.5, 'q1' => 0]]));
    }
}
