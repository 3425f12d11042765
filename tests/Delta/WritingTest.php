<?php

declare(strict_types=1);

namespace Flow\Tests\Delta;

use Closure;
use DateInterval;
use DateTimeImmutable;
use DomainException;
use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\Filesystem\Path;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Delta\delta_table;
use function Flow\ETL\Adapter\Delta\from_delta;
use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\bool_schema;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\exception_if_exists;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ignore;
use function Flow\ETL\DSL\ignore_error_handler;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\replace;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\skip_rows_handler;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_callable;
use function Flow\ETL\DSL\uuid_schema;
use function Flow\Filesystem\DSL\memory_filesystem;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_uuid;

final class WritingTest extends DeltaTestCase
{
    public function test_rows_written_into_the_table_of_another_writer_keep_its_types(): void
    {
        foreach (['types', 'by_name', 'by_id'] as $name) {
            $table = $this->sample($name);
            $before = self::rows($table);
            self::read($table)->write(to_delta($table)->saveMode(replace()))->run();
            self::read($table)->write(to_delta("{$table}-copy"))->run();

            self::assertSame('Overwrite', delta_table($table)->history(1)[0]['parameters']['mode']);
            self::assertSame($before, self::rows($table));
            self::assertSame($before, self::rows("{$table}-copy"));
        }
    }

    public function test_value_that_a_narrower_column_cannot_hold_is_refused(): void
    {
        $table = $this->sample('types');
        $before = self::files($table);
        $write = static fn(string $column, mixed $value) => self::read($table)
            ->withColumn($column, lit($value))
            ->write(to_delta($table)->saveMode(append()))
            ->run();

        self::assertFails(WriteException::class, ['"tiny"', 'out of the range'], static fn() => $write('tiny', 128));
        self::assertFails(
            WriteException::class,
            ['"medium"', 'out of the range'],
            static fn() => $write('medium', 1 << 31),
        );
        self::assertFails(WriteException::class, ['"single"', 'more digits'], static fn() => $write('single', 1 / 3));
        self::assertSame($before, self::files($table));
    }

    public function test_types_that_delta_lacks_become_text_or_are_refused(): void
    {
        $uuid = '0b9f3c5e-8a41-4d27-9c63-1f2e3d4c5b6a';
        $schema = schema(
            int_schema('id'),
            uuid_schema('uuid'),
            json_schema('json'),
            list_schema('more', type_list(type_uuid())),
        );
        $table = $this->path('t');
        self::write([['id' => 1, 'uuid' => $uuid, 'json' => '{"a":1}', 'more' => [$uuid]]], $table, $schema);

        self::assertSame([['id' => 1, 'uuid' => $uuid, 'json' => '{"a":1}', 'more' => [$uuid]]], self::rows($table));
        self::assertFails(
            SchemaMismatchException::class,
            'no type for the time',
            fn() => $this->table([['span' => new DateInterval('PT1H')]]),
        );
        self::assertFails(
            SchemaMismatchException::class,
            'no type for the null',
            fn() => self::read(from_array([['id' => 1]]))
                ->withColumn('nothing', lit(null))
                ->write(to_delta($this->path('null')))
                ->run(),
        );
        self::assertFails(
            SchemaMismatchException::class,
            'differ only in case',
            fn() => $this->table([['id' => 1, 'ID' => 2]]),
        );
    }

    public function test_columns_match_by_name_and_a_missing_one_is_null(): void
    {
        $table = $this->table([['id' => 1, 'name' => 'a', 'at' => ['x' => 1, 'y' => 'b']]], [[
            'at' => ['y' => 'c', 'x' => 3],
            'id' => 2,
        ]]);
        self::read(from_array([['id' => 3]]))
            ->withColumn('at', lit(null))
            ->write(to_delta($table)->saveMode(append()))
            ->run();

        self::assertSame(
            [
                ['id' => 1, 'name' => 'a', 'at' => ['x' => 1, 'y' => 'b']],
                ['id' => 2, 'name' => null, 'at' => ['x' => 3, 'y' => 'c']],
                ['id' => 3, 'name' => null, 'at' => null],
            ],
            self::rows($table),
        );
    }

    public function test_new_column_is_added_on_request_and_another_type_is_refused(): void
    {
        foreach ([
            $this->table([['id' => 1, 'part' => 'a']]),
            $this->sample('by_id'),
            $this->sample('by_name'),
        ] as $table) {
            $new = [['id' => 7, 'part' => 'a', 'extra' => ['k' => 1.5]]];
            $adding = to_delta($table)->saveMode(append())->withNewColumns();

            self::assertFails(
                SchemaMismatchException::class,
                ['"extra"', 'withNewColumns()'],
                static fn() => self::write($new, $table),
            );
            self::assertFails(
                SchemaMismatchException::class,
                '"id" is integer, but the rows have string',
                static fn() => self::write([['id' => 'x', 'part' => 'a']], $adding),
            );
            self::write($new, $adding);

            self::assertSame(
                [1 => null, 7 => ['k' => 1.5]],
                array_intersect_key(array_column(self::rows($table), 'extra', 'id'), [1 => 0, 7 => 0]),
            );
            self::assertFalse(self::read(from_delta($table)->withVersion(0))->schema()->has('extra'));
        }

        self::assertSame(
            '9',
            self::actions($table, 3, 'metaData')[0]['configuration']['delta.columnMapping.maxColumnId'],
        );
    }

    public function test_save_modes_without_partitions(): void
    {
        $table = $this->path('t');
        self::write([['id' => 1]], to_delta($table));
        self::assertFails(
            WriteException::class,
            'already exists',
            static fn() => self::write([['id' => 2]], to_delta($table)),
        );

        foreach ([[ignore(), 3, [1]], [append(), 4, [1, 4]], [overwrite(), 5, [5]], [replace(), 6, [6]]] as [
            $mode,
            $id,
            $expected,
        ]) {
            self::write([['id' => $id]], to_delta($table)->saveMode($mode));
            self::assertSame($expected, self::ids($table));
        }

        self::write([], to_delta($table)->saveMode(append()), schema(int_schema('id')));
        self::assertCount(4, delta_table($table)->history());
        self::write([], to_delta($table)->saveMode(overwrite()), schema(int_schema('id')));
        self::assertSame([], self::ids($table));
        self::assertSame([1, 4], self::ids(from_delta($table)->withVersion(1)));
    }

    public function test_save_modes_apply_to_each_partition_that_gets_rows(): void
    {
        $table = $this->path('t');
        $rows = static fn(int ...$ids): array => array_map(static fn(int $id): array => [
            'p' => intdiv($id, 10),
            'id' => $id,
        ], $ids);
        self::write($rows(10, 20), to_delta($table)->partitionBy('p'));
        self::assertFails(
            WriteException::class,
            'p=2" already exists',
            static fn() => self::write($rows(21, 90), to_delta($table)),
        );

        foreach ([
            [exception_if_exists(), [30], [10, 20, 30]],
            [ignore(), [11, 40], [10, 20, 30, 40]],
            [append(), [12], [10, 12, 20, 30, 40]],
            [overwrite(), [13, 23], [13, 23, 30, 40]],
            [replace(), [34], [34]],
        ] as [$mode, $ids, $expected]) {
            self::write($rows(...$ids), to_delta($table)->saveMode($mode));
            self::assertSame($expected, self::ids($table));
        }

        self::assertCount(8, glob("{$table}/p=*/*"));
        self::assertFails(
            SchemaMismatchException::class,
            'partitioned by ["p"]',
            static fn() => self::write($rows(1), to_delta($table)->partitionBy('id')),
        );
        self::assertFails(
            SchemaMismatchException::class,
            'a partition column',
            static fn() => self::write([['id' => 1]], $table),
        );
    }

    public function test_partition_values_of_every_type_come_back(): void
    {
        $columns = [
            [str_schema('p', true), ['a/b %2F=é?#', '..', '__HIVE_DEFAULT_PARTITION__', str_repeat('long', 100), null]],
            [int_schema('p'), [PHP_INT_MIN, 0]],
            [float_schema('p'), [0.1, 1e25, -INF, NAN]],
            [bool_schema('p'), [true, false]],
            [decimal_schema('p', 9, 2), ['-1.50']],
            [date_schema('p'), [new DateTimeImmutable('1969-12-31')]],
            [datetime_schema('p'), [new DateTimeImmutable('2026-03-01 12:00:00.000001 UTC')]],
        ];

        foreach ($columns as $number => [$column, $values]) {
            $source = from_array(
                array_map(
                    static fn(mixed $value, int $id): array => ['id' => $id, 'p' => $value],
                    $values,
                    array_keys($values),
                ),
                schema(int_schema('id'), $column),
            );
            $table = $this->path("t{$number}");
            self::read($source)->write(to_delta($table)->partitionBy('p'))->run();
            self::read($source)->write(to_delta($table)->saveMode(overwrite()))->run();

            self::assertSame(serialize(self::rows($source)), serialize(self::rows($table)));
        }

        self::assertFails(
            WriteException::class,
            'an empty string',
            fn() => self::write([
                ['id' => 1, 'p' => 'a'],
                ['id' => 1, 'p' => ''],
            ], to_delta($this->path('empty'))->partitionBy('p')),
        );
        self::assertFileDoesNotExist($this->path('empty'));
    }

    public function test_statistics_are_exact_or_rounded_outwards_and_absent_beside_nan(): void
    {
        $schema = schema(
            int_schema('n', true),
            float_schema('f'),
            float_schema('nan'),
            str_schema('s'),
            decimal_schema('d', 30, 2),
            decimal_schema('e', 5, 3),
            date_schema('day'),
            datetime_schema('at'),
            bool_schema('b'),
        );
        $row = static fn(mixed ...$values): array => array_combine($schema->names(), $values);
        $table = $this->path('t');
        self::write(
            [
                $row(
                    null,
                    0.1,
                    1.0,
                    'é"',
                    '-1234567890123456789012345.67',
                    '0.005',
                    '2026-03-01',
                    '2026-03-01 00:00:00.0019',
                    false,
                ),
                $row(7, 1e300, NAN, 'a', '0.00', '-0.5', '1969-12-31', '2026-03-02 00:00:00.0001', true),
            ],
            $table,
            $schema,
        );

        self::assertSame(
            '{"numRecords":2,'
            . '"minValues":{"n":7,"f":0.1,"s":"a","d":-1234567890123456789012345.67,"e":-0.500,"day":"1969-12-31","at":"2026-03-01T00:00:00.001Z","b":false},'
            . '"maxValues":{"n":7,"f":1e+300,"s":"é\"","d":0.00,"e":0.005,"day":"2026-03-01","at":"2026-03-02T00:00:00.001Z","b":true},'
            . '"nullCount":{"n":1,"f":0,"nan":0,"s":0,"d":0,"e":0,"day":0,"at":0,"b":0}}',
            self::actions($table, 0, 'add')[0]['stats'],
        );
    }

    public function test_checkpoint_carries_all_that_the_commits_before_it_said(): void
    {
        $table = $this->sample('deletions');
        self::commit(
            $table,
            ['txn' => ['appId' => 'stream', 'version' => 5]],
            ['domainMetadata' => ['domain' => 'x', 'configuration' => '{}', 'removed' => false]],
        );
        self::alter($table, ['delta.checkpointInterval' => '2', '7' => 'numeric']);
        array_map(static fn(int $place) => self::write([['block' => 9, 'place' => $place]], $table), [6, 7, 8]);
        array_map(unlink(...), [
            ...glob("{$table}/_delta_log/*[0-7].json"),
            ...glob("{$table}/_delta_log/*6.checkpoint.*"),
        ]);

        self::assertSame(
            ['00000000000000000008.checkpoint.parquet', '00000000000000000008.json', '_last_checkpoint'],
            self::files("{$table}/_delta_log"),
        );
        self::assertSame('{"version":8,"size":13}', file_get_contents("{$table}/_delta_log/_last_checkpoint"));
        self::assertSame([94_769, 4096], [
            self::read($table)->count(),
            self::read($table)->filter(ref('place')->equals(3))->count(),
        ]);
        $actions = self::read(from_parquet("{$table}/_delta_log/00000000000000000008.checkpoint.parquet"))->toArray();
        $one = static fn(string $kind): array => current(array_filter(array_column($actions, $kind)));
        self::assertSame([5, 'x', 'numeric'], [
            $one('txn')['version'],
            $one('domainMetadata')['domain'],
            $one('metaData')['configuration'][7],
        ]);
    }

    public function test_rule_that_cannot_be_enforced_is_refused_by_name(): void
    {
        $noted = static fn(string $key): Closure => static fn(array $fields): array => [
            ['metadata' => [$key => 'id > 0']] + $fields[0],
        ];

        foreach ([
            'the constraint "positive"' => [['delta.constraints.positive' => 'id > 0'], null],
            'invariants' => [[], $noted('delta.invariants')],
            'generatedColumns' => [[], $noted('delta.generationExpression')],
            'identityColumns' => [[], $noted('delta.identity.start')],
        ] as $message => $change) {
            $table = $this->table([['id' => 1], ['id' => 2]]);
            self::alter($table, ...$change);

            self::assertFails(TableException::class, $message, static fn() => self::write([['id' => 3]], $table));
            self::assertSame(1, delta_table($table)->delete(ref('id')->equals(1)));
        }
    }

    public function test_append_only_a_change_feed_and_unknown_writer_features_are_honoured(): void
    {
        $operations = [
            'append' => static fn(string $table) => self::write([['id' => 3]], $table),
            'overwrite' => static fn(string $table) => self::write([[
                'id' => 3,
            ]], to_delta($table)->saveMode(overwrite())),
            'merge' => static fn(string $table) => self::write([['id' => 3]], to_delta($table)->mergeOn('id')),
            'delete' => static fn(string $table) => delta_table($table)->delete(lit(true)),
            'compact' => static fn(string $table) => delta_table($table)->compact(),
            'vacuum' => static fn(string $table) => delta_table($table)->vacuum(),
        ];
        $protocol = [
            'protocol' => ['minReaderVersion' => 1, 'minWriterVersion' => 7, 'writerFeatures' => ['rowTracking']],
        ];

        foreach ([
            'delta.appendOnly' => [
                static fn(string $table) => self::alter($table, ['delta.appendOnly' => 'true']),
                ['overwrite', 'merge', 'delete'],
            ],
            'changeDataFeed' => [
                static fn(string $table) => self::alter($table, ['delta.enableChangeDataFeed' => 'true']),
                ['merge', 'delete'],
            ],
            '"rowTracking"' => [static fn(string $table) => self::commit($table, $protocol), array_keys($operations)],
        ] as $message => [$change, $refused]) {
            $table = $this->table([['id' => 1]]);
            $change($table);

            foreach ($operations as $name => $operation) {
                in_array($name, $refused, true)
                    ? self::assertFails(TableException::class, $message, static fn() => $operation($table))
                    : $operation($table);
            }
        }
    }

    public function test_column_that_is_not_nullable_takes_no_null(): void
    {
        $table = $this->table([['id' => 1, 'name' => 'a']]);
        self::alter($table, [], static fn(array $fields): array => [['nullable' => false] + $fields[0], $fields[1]]);

        self::assertFails(
            WriteException::class,
            '"id" in row 1 is null',
            static fn() => self::write([['id' => 2], ['id' => null]], $table),
        );
        self::assertFails(
            SchemaMismatchException::class,
            'not nullable',
            static fn() => self::write([['name' => 'b']], $table),
        );
        self::assertSame([1], self::ids($table));
    }

    public function test_commit_times_grow_even_behind_a_clock_that_was_ahead(): void
    {
        $table = $this->table([['id' => 1]]);
        self::alter($table, ['delta.enableInCommitTimestamps' => 'true']);
        self::commit($table, ['commitInfo' => ['inCommitTimestamp' => 4_102_444_800_000]]);
        self::write([['id' => 2]], $table);

        self::assertSame(4_102_444_800_001, self::actions($table, 3, 'commitInfo')[0]['inCommitTimestamp']);
    }

    public function test_run_that_fails_leaves_nothing_and_the_loader_can_be_used_again(): void
    {
        $table = $this->table([['id' => 1]]);
        [$before, $loader] = [self::files($table), to_delta($table)->saveMode(overwrite())];
        $frame = self::read(from_array([['id' => 2]]))->write($loader);

        self::assertFails(
            DomainException::class,
            'late',
            static fn() => $frame->write(to_callable(static fn() => throw new DomainException('late')))->run(),
        );
        self::assertFails(InvalidArgumentException::class, 'twice', static fn() => $frame->write($loader)->run());
        self::assertSame($before, self::files($table));
        self::assertSame([2], self::ids($frame));
        self::assertSame([2], self::ids($table));
    }

    public function test_run_that_starts_again_with_wider_types_commits_once(): void
    {
        $csv = $this->file('late.csv', "id\n" . str_repeat("1\n", 5) . "x\n");
        self::read(from_csv($csv)->inferSchema(infer_schema()->sampleSize(2)))
            ->write(to_delta($this->path('t')))
            ->run();

        self::assertSame(['1', '1', '1', '1', '1', 'x'], self::ids($this->path('t')));
        self::assertCount(2, self::files($this->path('t')));
    }

    public function test_error_handler_skips_bad_rows_and_a_failed_write_commits_nothing(): void
    {
        $table = $this->sample('deletions');
        $frame = static fn(string ...$places): DataFrame => self::read(from_array(array_map(
            static fn(string $place): array => ['place' => $place],
            $places,
        )))
            ->withColumn('place', ref('place')->cast('int'))
            ->write(to_delta($table)->saveMode(overwrite()));

        $frame('1', '9999999999')->onError(ignore_error_handler())->run();
        self::assertCount(4, delta_table($table)->history());
        $frame('1', 'x', '2')->onError(skip_rows_handler())->run();
        self::assertSame([1, 2], self::read($table)->fetch()->reduceToArray('place'));
    }

    public function test_table_is_not_created_among_other_files(): void
    {
        $this->file('t/2026/orders.parquet', 'mine');

        self::assertFails(
            TableException::class,
            '"2026/orders.parquet"',
            fn() => self::write([['id' => 1]], $this->path('t')),
        );
        self::assertSame(['2026/orders.parquet'], self::files($this->path('t')));
    }

    public function test_table_lives_in_any_filesystem_that_can_create_a_file_only_once(): void
    {
        [$memory, $table] = [memory_filesystem(), 'memory://lake/t'];

        foreach (range(0, 10) as $id) {
            self::write([['id' => $id, 'p' => $id % 2]], to_delta($table, $memory)->partitionBy('p')->mergeOn('id'));
        }

        $lake = delta_table($table, $memory);
        self::assertSame([3, 8], [$lake->delete(ref('id')->lessThan(3)), $lake->compact()]);
        self::assertCount(11, $lake->vacuum(new DateInterval('PT0S'), force: true));
        self::assertSame(range(3, 10), self::ids(from_delta($table, $memory)));
        self::assertSame(
            [['id' => 4, 'p' => 0]],
            self::rows(self::read(from_delta($table, $memory))->filter(ref('id')->equals(4))),
        );
        self::assertNotNull($memory->status(Path::from("{$table}/_delta_log/00000000000000000010.checkpoint.parquet")));
    }
}
