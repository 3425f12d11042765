<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use DateTimeImmutable;
use DomainException;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\DataDependentSchemaException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Values\Rows;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\discover_pivot_values;
use function Flow\ETL\DSL\filter;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\map;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\skip_rows_handler;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_array;
use function Flow\ETL\DSL\to_branch;
use function Flow\ETL\DSL\to_callable;
use function Flow\ETL\DSL\to_transformation;
use function Flow\ETL\DSL\window;
use function Flow\ETL\DSL\with_column;

final class ClosuresTest extends FlowTestCase
{
    public function test_a_filter_gets_whole_rows_even_of_a_file_that_is_read_in_part(): void
    {
        $file = $this->file('a.csv', "id,name\n1,Anke\n2,Bartek\n3,\n");
        $long = static fn(array $row) => preg_match('/^.{5}/', (string) $row['name']);

        self::assertSame(
            [['id' => 2]],
            self::flow()
                ->read(from_csv($file))
                ->filter($long)
                ->select('id')
                ->fetch()
                ->toArray(),
        );
        self::assertSame(1, self::flow()->read(from_csv($file))->with(filter($long))->filters([$long])->count());
    }

    public function test_a_return_type_or_a_definition_types_a_column_without_a_call(): void
    {
        $calls = 0;
        $frame = self::numbers(2)
            ->withColumn('half', static function (array $row) use (&$calls): float {
                $calls++;

                return $row['n'] / 2;
            })
            ->withColumns([
                'odd' => static fn(array $row): ?string => ($row['n'] % 2) === 1 ? '007' : null,
                with_column(decimal_schema('price', 5, 2), static fn(array $row) => $row['half']),
            ]);

        self::assertSame(['half: float', 'odd: ?string', 'price: decimal(5,2)'], array_slice(self::types($frame), 1));
        self::assertSame(0, $calls);
        self::assertSame(
            [
                ['n' => 1, 'half' => 0.5, 'odd' => '007', 'price' => '0.50'],
                ['n' => 2, 'half' => 1.0, 'odd' => null, 'price' => '1.00'],
            ],
            $frame->fetch()->toArray(),
        );
    }

    public function test_without_a_type_every_result_counts_and_each_row_is_given_once(): void
    {
        $calls = 0;
        $rows = self::numbers(21_000)
            ->withColumn('x', static function (array $row) use (&$calls) {
                $calls++;

                return match ($row['n']) {
                    1 => null,
                    21_000 => 0.5,
                    default => 2,
                };
            })
            ->filter(ref('n')->isIn([1, 2, 21_000]))
            ->fetch();

        self::assertSame([null, 2.0, 0.5], $rows->reduceToArray('x'));
        self::assertSame(21_000, $calls);
    }

    public function test_inference_keeps_text_as_text_and_long_integers_whole(): void
    {
        $rows = self::numbers(2)->map(static fn(array $row) => [
            'code' => "00{$row['n']}",
            'long' => $row['n'] === 1 ? PHP_INT_MAX : 0.5,
            'tags' => range(1, $row['n']),
            ...($row['n'] === 2 ? ['late' => true] : []),
        ]);

        self::assertSame(
            [
                ['code' => '001', 'long' => (string) PHP_INT_MAX, 'tags' => [1], 'late' => null],
                ['code' => '002', 'long' => '0.5', 'tags' => [1, 2], 'late' => true],
            ],
            $rows->fetch()->toArray(),
        );
    }

    public function test_a_column_that_map_passes_on_keeps_its_type(): void
    {
        $frame = self::flow()
            ->read(from_array(
                [[
                    'price' => '1.50',
                    'fee' => '0.10',
                    'note' => '2.00',
                    'props' => '{}',
                    'at' => new DateTimeImmutable('2026-01-01 UTC'),
                ]],
                schema(
                    decimal_schema('price', 5, 2),
                    decimal_schema('fee', 5, 2),
                    decimal_schema('note', 5, 2),
                    json_schema('props'),
                    datetime_schema('at'),
                ),
            ))
            ->map(static fn(array $row) => ['new' => 1, ...$row, 'fee' => '0.20', 'note' => 'free']);

        self::assertSame(
            [
                'new: ?integer',
                'price: decimal(5,2)',
                'fee: ?decimal(5,2)',
                'note: ?string',
                'props: json',
                'at: datetime',
            ],
            self::types($frame),
        );
        self::assertSame(
            [['props' => '{}', 'fee' => '0.20']],
            $frame->select(ref('props')->cast('string')->as('props'), 'fee')->fetch()->toArray(),
        );
    }

    public function test_map_with_a_schema_casts_and_streams(): void
    {
        $schema = schema(str_schema('n'), decimal_schema('price', 5, 2, nullable: true));
        $endless = from_array(static function () {
            for ($n = 1;; $n++) {
                yield ['n' => $n];
            }
        }, schema(int_schema('n')));
        $frame = self::flow()
            ->read($endless)
            ->with(map(static fn(array $row) => (
                $row['n'] === 1 ? ['price' => 1.5, 'n' => 1, 'other' => 0] : (object) $row
            ), $schema));

        self::assertTrue($frame->schema()->isSame($schema));
        self::assertSame([['n' => '1', 'price' => '1.50'], ['n' => '2', 'price' => null]], $frame->fetch(2)->toArray());
    }

    public function test_a_result_that_does_not_fit_is_refused_at_its_row(): void
    {
        $half = static fn(array $row) => ($row['n'] + 1) / 2;

        foreach ([
            'Row 1: Column "x": ' => self::numbers(3)->withColumn(int_schema('x'), $half),
            'Row 1: Column "y": ' => self::numbers(3)->map(static fn(array $row) => [
                'y' => $half($row),
            ], schema(int_schema('y'))),
            'Row 0: Column "z": the value is null or missing' => self::numbers(3)->map(
                static fn(array $row) => $row,
                schema(int_schema('z')),
            ),
            'Row 0: The closure of map() must return an array' => self::numbers(3)->map($half),
            'Row 0: The closure returned a value that no column can hold' => self::numbers(3)
                ->withColumn('x', static fn() => $half),
        ] as $message => $frame) {
            self::assertFails(EvaluationException::class, $message, $frame->run(...));
        }
    }

    public function test_what_a_closure_throws_reaches_the_caller_or_the_handler(): void
    {
        $seen = [];
        $picky = static function (array $row) use (&$seen) {
            $seen[] = $row['n'];

            return $row['n'] === 2 ? throw new DomainException('Not two') : $row;
        };

        foreach ([
            self::numbers(3)->map($picky),
            self::numbers(3)->map($picky, schema(int_schema('n'))),
            self::numbers(3)->filter($picky),
        ] as $frame) {
            self::assertFails(DomainException::class, 'Not two', $frame->run(...));
            $seen = [];

            self::assertSame([1, 3], $frame->onError(skip_rows_handler())->fetch(2)->reduceToArray('n'));
            self::assertSame([1, 2, 3], $seen);
        }
    }

    public function test_a_limit_spares_an_untyped_closure_the_other_rows(): void
    {
        $calls = 0;
        $frame = self::numbers(5000)->map(static function (array $row) use (&$calls) {
            $calls++;

            return $row;
        });

        self::assertSame([1, 2], $frame->select('n')->fetch(2)->reduceToArray('n'));
        self::assertSame(2, $calls);
    }

    public function test_a_write_before_an_untyped_closure_is_published_only_with_the_whole_run(): void
    {
        $frame = self::numbers(3)
            ->write(to_csv($this->path('out.csv')))
            ->withColumn('x', static fn(array $row) => $row['n'] - 3);

        self::assertSame(['n: integer', 'x: ?integer'], self::types($frame));
        self::assertStringContainsString('UntypedClosure', $frame->explain()->toString());
        self::assertFails(SchemaDefinitionNotFoundException::class, '"y"', $frame->select('y')->run(...));
        self::assertFails(
            EvaluationException::class,
            'Row 2',
            $frame->withColumn('y', ref('n')->divide(ref('x')))->run(...),
        );
        self::assertSame(['.', '..'], scandir($this->path()));
        self::assertSame(1, $frame->limit(1)->count());
        self::assertSame("n\n1\n2\n3\n", file_get_contents($this->path('out.csv')));
    }

    public function test_untyped_closures_stand_in_joins_and_keep_a_sorted_order(): void
    {
        $squares = self::numbers(2)->map(static fn(array $row) => ['n' => $row['n'], 'square' => $row['n'] ** 2]);
        $rows = self::numbers(3)
            ->sortBy(ref('n')->desc())
            ->withColumn('odd', static fn(array $row) => $row['n'] % 2)
            ->join($squares, join_on(['n' => 'n']))
            ->select('square', row_number()->over(window()->partitionBy('odd')->orderBy('n'))->as('place'));

        self::assertSame([[null, 2], [4, 1], [1, 1]], array_map(array_values(...), $rows->fetch()->toArray()));
        self::assertStringContainsString('UntypedClosure', $rows->explain()->toString());
    }

    public function test_untyped_closures_stand_before_sets_checks_and_pivots(): void
    {
        $rejects = [];
        $doubled = self::numbers(2)->map(static fn(array $row) => ['n' => $row['n'] * 2]);
        $source = from_csv($this->file('a.csv', "n\n1\n2\n"));
        self::flow()
            ->read($source)
            ->map(
                static fn(array $row) => ['width' => count($row), ...$row],
                schema(int_schema('width'), int_schema('n')),
            )
            ->check(['small' => ref('n')->greaterThan(1)], rejects: to_array($rejects))
            ->filter(static fn(array $row) => self::assertSame(['width' => 1, 'n' => 2], $row))
            ->run();

        self::assertSame([2], array_column($rejects, 'line'));
        self::assertSame([1, 2, 4], self::numbers(1)->union($doubled)->fetch()->reduceToArray('n'));
        self::assertSame(['n: ?integer'], self::types($doubled->except(self::numbers(2))));
        self::assertSame(
            [[2 => 2, 4 => 4]],
            $doubled
                ->union($doubled)
                ->groupBy([])
                ->pivot(ref('n'), discover_pivot_values())
                ->aggregate(max('n'))
                ->fetch()
                ->toArray(),
        );
    }

    public function test_with_no_rows_an_untyped_closure_changes_no_type(): void
    {
        $none = self::numbers(1)->filter(ref('n')->equals(0));

        self::assertSame(['n: integer'], self::types($none->map(static fn(array $row) => $row)));
        self::assertSame(
            [],
            $none
                ->withColumn('x', static fn() => 1)
                ->filter(ref('x')->plus(1)->greaterThan(1))
                ->fetch()
                ->toArray(),
        );
    }

    public function test_a_closure_of_a_frame_is_a_transformation(): void
    {
        [$first, $even] = [[], []];
        $limited = static fn(DataFrame $frame) => $frame->limit(1);
        self::numbers(3)
            ->write(to_transformation($limited, to_array($first)))
            ->write(to_branch(static fn(array $row) => ($row['n'] % 2) === 0, to_array($even)))
            ->run();

        self::assertSame([[['n' => 1]], [['n' => 2]]], [$first, $even]);
        self::assertSame(1, self::numbers(3)->with($limited)->count());
        self::assertFails(
            InvalidArgumentException::class,
            'this one returned null',
            static fn() => self::numbers(1)->with(static fn() => null),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'to map()',
            static fn() => self::numbers(1)->with(static fn(array $row) => $row),
        );
        self::assertFails(
            DataDependentSchemaException::class,
            'Give map() a schema',
            self::numbers(1)->write(to_transformation(map(static fn(array $row) => $row), to_array($first)))->run(...),
        );
    }

    public function test_a_callable_is_given_rows_or_batches_as_it_declares(): void
    {
        [$rows, $sizes] = [[], []];
        self::numbers(3)
            ->batchSize(2)
            ->write(to_callable(static function (array $row) use (&$rows): void {
                $rows[] = $row;
            }))
            ->write(to_callable(static function (Rows $batch) use (&$sizes): void {
                $sizes[] = $batch->count();
            }))
            ->run();

        self::assertSame([['n' => 1], ['n' => 2], ['n' => 3]], $rows);
        self::assertSame([2, 1], $sizes);
    }

    public function test_objects_are_rows(): void
    {
        $order = new class {
            public int $id = 2;
            public ?array $to = null;
            private string $unseen = 'x';
        };
        $model = new class {
            public bool $exists = true;

            public function __get(string $name): mixed
            {
                return 1;
            }
        };

        self::assertSame(
            [['id' => 1, 'to' => ['city' => 'Bonn']], ['id' => 2, 'to' => null]],
            self::flow()
                ->read(from_array([json_decode('{"id":1,"to":{"city":"Bonn"}}'), $order]))
                ->fetch()
                ->toArray(),
        );

        foreach ([$model, new DateTimeImmutable(), 7] as $unfit) {
            self::assertFails(
                InvalidArgumentException::class,
                ['public properties', 'row 1'],
                static fn() => self::flow()
                    ->read(from_array([$order, $unfit]))
                    ->run(),
            );
        }
    }

    public function test_a_closure_that_yields_is_called_anew_for_each_run(): void
    {
        foreach ([null, schema(int_schema('n'))] as $schema) {
            $runs = 0;
            $frame = self::flow()->read(from_array(static function () use (&$runs) {
                yield ['n' => ++$runs];
                yield (object) ['n' => 0];
            }, $schema));

            self::assertSame([1, 0], $frame->fetch()->reduceToArray('n'));
            self::assertSame([2, 0], $frame->fetch()->reduceToArray('n'));
            self::assertSame(
                [0],
                $frame
                    ->join($frame, join_on(['n' => 'n']), 'inner')
                    ->fetch()
                    ->reduceToArray('n'),
            );
        }

        self::assertFails(
            InvalidArgumentException::class,
            'returned int',
            static fn() => self::flow()
                ->read(from_array(static fn() => 1))
                ->run(),
        );
    }

    private static function numbers(int $count): DataFrame
    {
        return self::flow()->read(from_sequence_number('n', 1, $count));
    }

    private static function types(DataFrame $frame): array
    {
        return array_map(static fn($definition) => $definition->toString(), $frame->schema()->all());
    }
}
