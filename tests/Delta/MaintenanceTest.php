<?php

declare(strict_types=1);

namespace Flow\Tests\Delta;

use DateInterval;
use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;

use function Flow\ETL\Adapter\Delta\delta_table;
use function Flow\ETL\Adapter\Delta\from_delta;
use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;

final class MaintenanceTest extends DeltaTestCase
{
    public function test_delete_takes_the_rows_for_which_the_condition_is_true(): void
    {
        $table = $this->table(
            [['id' => 1, 'n' => 1], ['id' => 2, 'n' => null], ['id' => 3, 'n' => 9]],
            [['id' => 4, 'n' => 9]],
            [['id' => 5, 'n' => 0]],
        );
        $lake = delta_table($table, config: self::config());

        self::assertSame(2, $lake->delete(ref('n')->greaterThan(5)));
        self::assertSame([1, 2, 5], self::ids($table));
        self::assertSame([1, 2], [count(self::actions($table, 3, 'add')), count(self::actions($table, 3, 'remove'))]);
        self::assertSame(0, $lake->delete(ref('n')->greaterThan(5)));
        self::assertSame([3, 'DELETE', ['predicate' => 'n > 5']], array_values(array_diff_key($lake->history(1)[0], [
            'timestamp' => 0,
        ])));
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            '"m"',
            static fn() => $lake->delete(ref('m')->isNull()),
        );
        self::assertSame(3, $lake->delete(lit(true)));
        self::assertSame([], self::ids($table));
    }

    public function test_delete_and_compact_keep_deleted_rows_deleted(): void
    {
        [$deleted, $compacted] = [$this->sample('deletions', 'a'), $this->sample('deletions', 'b')];

        self::assertSame(4096, delta_table($deleted)->delete(ref('place')->equals(3)));
        self::assertSame(90_670, self::read($deleted)->filter(ref('place')->greaterThanEqual(0))->count());
        self::assertSame(2, delta_table($compacted)->compact(100));
        self::assertSame(94_766, self::read($compacted)->filter(ref('place')->greaterThanEqual(0))->count());
        self::assertSame([], array_column(self::actions($compacted, 4, 'add'), 'deletionVector'));
    }

    public function test_compact_joins_the_small_files_of_each_partition(): void
    {
        $table = $this->path('t');
        $rows = array_map(static fn(int $id): array => ['id' => $id, 'p' => intdiv($id, 3)], range(0, 6));
        self::write($rows, to_delta($table)->partitionBy('p')->withMaxRowsPerFile(1));

        self::assertSame([0, 6, 0], [
            delta_table($table)->compact(100),
            delta_table($table)->compact(),
            delta_table($table)->compact(),
        ]);
        self::assertSame($rows, self::rows($table));
        self::assertSame([false, false], array_column(self::actions($table, 1, 'add'), 'dataChange'));
        self::assertSame(['OPTIMIZE', 'WRITE'], array_column(delta_table($table)->history(), 'operation'));
    }

    public function test_vacuum_keeps_what_the_retention_covers_and_what_is_not_the_table_s(): void
    {
        $table = $this->table([['id' => 1]], [['id' => 2]], [['id' => 3]]);
        [$first, $second] = [self::actions($table, 0, 'add')[0], self::actions($table, 1, 'add')[0]];
        $daysAgo = static fn(int $days): int => time() - ($days * 86_400);
        self::commit(
            $table,
            ['remove' => ['deletionTimestamp' => 1000 * $daysAgo(8)] + $first],
            ['remove' => ['deletionTimestamp' => 1000 * $daysAgo(6)] + $second],
        );
        $plant = fn(string $name): string => $this->file(basename($table) . "/{$name}", '');
        array_map($plant, [
            '_p=1/stray.parquet',
            '_delta_log/.flow-new-0123456789abcdef',
            'notes.txt',
            '_hidden/a.parquet',
            'inner/a.parquet',
            'inner/_delta_log/0.json',
        ]);
        array_map(static fn(string $name): bool => touch("{$table}/{$name}", $daysAgo(30)), self::files($table));
        $plant('being-written.parquet');
        [$lake, $before, $now] = [delta_table($table), self::files($table), new DateInterval('PT0S')];
        $old = ['_delta_log/.flow-new-0123456789abcdef', '_p=1/stray.parquet', $first['path']];

        self::assertFails(
            InvalidArgumentException::class,
            ['168 hours', 'force: true'],
            static fn() => $lake->vacuum($now),
        );
        self::assertSame($old, $lake->vacuum(dryRun: true));
        self::assertSame($before, self::files($table));
        self::assertSame($old, $lake->vacuum());
        self::assertSame([$second['path']], $lake->vacuum($now, force: true));
        self::assertSame(array_values(array_diff($before, $old, [$second['path']])), self::files($table));
        self::assertSame([3], self::ids($table));
        self::assertFails(
            TableException::class,
            'vacuum()',
            static fn() => self::ids(from_delta($table)->withVersion(2)),
        );
    }

    public function test_vacuum_keeps_a_file_whose_deletion_vector_alone_was_replaced(): void
    {
        $table = $this->sample('deletions');
        $removed = delta_table($table)->vacuum(new DateInterval('PT0S'), force: true);

        self::assertCount(2, $removed);
        self::assertSame($removed, preg_grep('~/deletion_vector_~', $removed));
        self::assertSame(4096, self::read($table)->filter(ref('place')->equals(3))->count());
    }

    public function test_vacuum_keeps_a_file_that_the_log_reaches_by_another_path(): void
    {
        $table = $this->path('t');
        self::write([['id' => 1, 'p' => 'A']], to_delta($table)->partitionBy('p'));
        rename("{$table}/p=A", "{$table}/moved");
        symlink("{$table}/moved", "{$table}/p=A");
        touch(glob("{$table}/moved/*")[0], 1);

        self::assertSame([], delta_table($table)->vacuum());
        self::assertSame([1], self::ids($table));
    }

    public function test_longer_retention_covers_tombstones_that_a_checkpoint_has_dropped(): void
    {
        $table = $this->table([['id' => 1]]);
        self::alter($table, [
            'delta.checkpointInterval' => '1',
            'delta.deletedFileRetentionDuration' => 'interval 0 hours',
        ]);
        self::write([['id' => 2]], to_delta($table)->saveMode(overwrite()));
        self::write([['id' => 3]], $table);
        $file = self::actions($table, 0, 'add')[0]['path'];
        touch("{$table}/{$file}", time() - 864_000);

        self::assertSame([], delta_table($table)->vacuum(new DateInterval('P1D')));
        self::assertContains($file, delta_table($table)->vacuum());
    }
}
