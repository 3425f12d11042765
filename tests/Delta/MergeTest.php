<?php

declare(strict_types=1);

namespace Flow\Tests\Delta;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Foundation\Exception\WriteException;

use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

final class MergeTest extends DeltaTestCase
{
    public function test_rows_replace_those_with_their_key_and_other_files_stay(): void
    {
        $row = static fn(int $id, string $name): array => ['id' => $id, 'name' => $name];
        $table = $this->table(
            [$row(1, 'a'), $row(5, 'a')],
            [$row(2, 'a'), $row(2, 'twin'), $row(4, 'a')],
            [$row(3, 'a')],
        );
        self::write([$row(2, 'b'), $row(3, 'b'), $row(6, 'b')], to_delta($table)->mergeOn('id'));

        self::assertSame(
            [$row(1, 'a'), $row(2, 'b'), $row(3, 'b'), $row(4, 'a'), $row(5, 'a'), $row(6, 'b')],
            self::rows($table),
        );
        self::assertEqualsCanonicalizing(
            array_column([...self::actions($table, 1, 'add'), ...self::actions($table, 2, 'add')], 'path'),
            array_column(self::actions($table, 3, 'remove'), 'path'),
        );
    }

    public function test_row_moves_between_partitions_unless_the_partition_is_part_of_the_key(): void
    {
        $table = $this->path('t');
        self::write([
            ['id' => 1, 'p.q' => 'a'],
            ['id' => 2, 'p.q' => 'a'],
        ], to_delta($table)->partitionBy('p.q')->mergeOn('id'));
        self::write([['id' => 1, 'p.q' => 'b']], to_delta($table)->mergeOn('id'));
        self::write(
            [['id' => 1, 'p.q' => 'b'], ['id' => 2, 'p.q' => 'b']],
            to_delta($table)->mergeOn(ref('id'), 'p.q'),
        );

        self::assertEqualsCanonicalizing(
            [[1, 'b'], [2, 'a'], [2, 'b']],
            self::read($table)->fetch()->toArray(withKeys: false),
        );
    }

    public function test_keys_that_name_no_single_row_and_missing_columns_are_refused(): void
    {
        $table = $this->table([['id' => 1, 'name' => 'a'], ['id' => null, 'name' => 'a']]);
        $before = self::files($table);
        $merge = static fn(array ...$rows) => self::write($rows, to_delta($table)->mergeOn('id'));

        self::assertFails(
            WriteException::class,
            'several rows have the key id = 2',
            static fn() => $merge(['id' => 2, 'name' => 'b'], ['id' => 2, 'name' => 'c']),
        );
        self::assertFails(
            WriteException::class,
            'id = NULL',
            static fn() => $merge(['id' => 2, 'name' => 'b'], ['id' => null, 'name' => 'c']),
        );
        self::assertFails(SchemaMismatchException::class, 'the rows lack "name"', static fn() => $merge(['id' => 1]));
        self::assertFails(SchemaDefinitionNotFoundException::class, '"id"', static fn() => $merge(['name' => 'b']));
        self::assertFails(
            InvalidArgumentException::class,
            'saveMode()',
            static fn() => self::write([['id' => 1]], to_delta($table)->mergeOn('id')->saveMode(overwrite())),
        );
        self::assertSame($before, self::files($table));

        $merge(['id' => 1, 'name' => 'b']);
        self::assertEqualsCanonicalizing(
            [[null, 'a'], [1, 'b']],
            self::read($table)->fetch()->toArray(withKeys: false),
        );
    }

    public function test_key_of_any_flat_type_finds_its_row_in_a_table_of_another_writer(): void
    {
        $table = $this->sample('types');
        $expected = self::rows($table);

        foreach (['city', 'tiny', 'single', 'price', 'flag', 'bytes', 'at', 'clock'] as $key) {
            self::read($table)
                ->filter(ref('id')->equals(1))
                ->withColumn('note', lit($key))
                ->write(to_delta($table)->mergeOn($key)->withNewColumns())
                ->run();

            self::assertSame(
                [$expected[0] + ['note' => $key], $expected[1] + ['note' => null], $expected[2] + ['note' => null]],
                self::rows($table),
            );
        }
    }

    public function test_merge_larger_than_the_budget_spills(): void
    {
        $table = $this->path('t');
        $rows = static fn(int $from, int $to, string $name): DataFrame => data_frame(
            self::config()->maxMemory('256K')->morselRows(1000),
        )
            ->read(from_sequence_number('id', $from, $to))
            ->withColumn('name', lit($name));
        $rows(1, 30_000, 'old')->write(to_delta($table)->withMaxRowsPerFile(8000))->run();
        $rows(10_001, 40_000, 'new')->write(to_delta($table)->mergeOn('id'))->run();

        self::assertSame(
            [['new', 750_015_000], ['old', 50_005_000]],
            self::read($table)
                ->groupBy('name')
                ->aggregate(sum('id'))
                ->sortBy('name')
                ->fetch()
                ->toArray(withKeys: false),
        );
    }
}
