<?php

declare(strict_types=1);

namespace Flow\Tests\Delta;

use Closure;
use Flow\ETL\Adapter\Delta\Exception\ConflictException;
use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;

use function Flow\ETL\Adapter\Delta\delta_table;
use function Flow\ETL\Adapter\Delta\from_delta;
use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\exception_if_exists;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ignore;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\replace;

final class ConflictTest extends DeltaTestCase
{
    public function test_append_takes_the_next_version_even_if_both_writers_create_the_table(): void
    {
        $table = $this->path('t');
        $filesystem = Interference::before(static fn() => self::write([['name' => 'a', 'id' => 1]], $table));
        self::write([['id' => 2]], to_delta($table, $filesystem)->saveMode(append()));

        self::assertSame([['name' => 'a', 'id' => 1], ['name' => null, 'id' => 2]], self::rows($table));
        self::assertSame([], self::actions($table, 1, 'metaData'));
    }

    public function test_write_whose_files_no_longer_fit_throws_and_takes_them_away(): void
    {
        $rivals = [
            ConflictException::class => static fn(string $table) => self::write([[
                'id' => 1,
                'p' => 1,
            ]], to_delta($table)->partitionBy('p')),
            SchemaMismatchException::class => static fn(string $table) => self::write([[
                'id' => 1,
                'p' => 'a',
            ]], $table),
        ];

        foreach ($rivals as $class => $rival) {
            $table = $this->table();
            $loader = to_delta($table, Interference::before(static fn() => $rival($table)))->saveMode(append());

            self::assertFails($class, $table, static fn() => self::write([['id' => 2, 'p' => 2]], $loader));
            self::assertCount(2, self::files($table));
        }
    }

    public function test_of_two_writers_that_want_a_new_table_one_gets_it(): void
    {
        $race = static fn(string $table, SaveMode $mode) => self::write([[
            'id' => 2,
        ]], to_delta($table, Interference::before(static fn() => self::write([['id' => 1]], $table)))->saveMode($mode));
        $race($this->path('a'), ignore());
        self::assertFails(
            WriteException::class,
            'already exists',
            fn() => $race($this->path('b'), exception_if_exists()),
        );

        self::assertSame([[1], [1]], [self::ids($this->path('a')), self::ids($this->path('b'))]);
        self::assertCount(4, self::files($this->path()));
    }

    public function test_overwrite_throws_only_if_rows_that_it_replaces_have_changed(): void
    {
        $cases = [
            [overwrite(), static fn(string $table) => self::write([['id' => 3, 'p' => 1]], $table), false, [1, 2, 3]],
            [overwrite(), static fn(string $table) => delta_table($table)->delete(ref('id')->equals(1)), false, [2]],
            [replace(), static fn(string $table) => self::write([['id' => 3, 'p' => 2]], $table), false, [1, 2, 3]],
            [overwrite(), static fn(string $table) => self::write([['id' => 3, 'p' => 2]], $table), true, [3, 9]],
            [overwrite(), static fn(string $table) => delta_table($table)->compact(), true, [9]],
        ];

        foreach ($cases as [$mode, $rival, $lands, $expected]) {
            $table = $this->table();
            self::write([
                ['id' => 1, 'p' => 1],
                ['id' => 2, 'p' => 1],
            ], to_delta($table)->partitionBy('p')->withMaxRowsPerFile(1));
            $write = static fn() => self::write([[
                'id' => 9,
                'p' => 1,
            ]], to_delta($table, Interference::before(static fn() => $rival($table)))->saveMode($mode));
            $lands ? $write() : self::assertFails(ConflictException::class, 'in version 1', $write);

            self::assertSame($expected, self::ids($table));
        }
    }

    public function test_overwrite_throws_if_the_table_has_changed_since_the_run_read_it(): void
    {
        $table = $this->table([['id' => 1]]);
        // The source takes its snapshot when the run is planned, and the loader its own only after that.
        $rows = self::read($table)->write(to_delta($table)->saveMode(overwrite()))->get();
        self::write([['id' => 2]], $table);

        self::assertFails(ConflictException::class, 'in version 1', static fn() => iterator_count($rows));
        self::assertSame([1, 2], self::ids($table));

        self::read(from_delta($table)->withVersion(0))->write(to_delta($table)->saveMode(overwrite()))->run();
        self::assertSame([1], self::ids($table));
    }

    public function test_merge_of_rows_made_from_the_table_never_undoes_another_writer(): void
    {
        $row = static fn(int $id, int $count): array => ['id' => $id, 'count' => $count];
        $sources = [
            'read' => static fn(string $table) => self::read($table)->filter(ref('id')->equals(1)),
            'joined' => static fn(string $table) => self::read(from_array([['id' => 1]]))
                ->join(self::read($table), join_on(['id' => 'id'])),
        ];
        $delete = static fn(string $table) => delta_table($table)->delete(ref('id')->equals(1));
        $compact = static fn(string $table) => delta_table($table)->compact();
        // Each with the counts that the table ends with, of which 11 is that of the merge.
        $others = [
            [static fn(string $table) => self::write([$row(1, 7)], to_delta($table)->mergeOn('id')), [7, 2]],
            [static fn(string $table) => self::write([$row(1, 1)], $table), [1, 1, 2]],
            [$delete, [2]],
            [static fn(string $table) => [$compact($table), $delete($table)], [2]],
            [static fn(string $table) => self::write([$row(2, 7)], to_delta($table)->mergeOn('id')), [11, 7]],
            [static fn(string $table) => [self::write([$row(3, 7)], $table), $compact($table)], [11, 2, 7]],
        ];

        foreach ($sources as $name => $source) {
            foreach ($others as $case => [$other, $counts]) {
                $table = $this->table([$row(1, 1)], [$row(2, 2)]);
                $loader = to_delta($table, Interference::before(static fn() => $other($table)))->mergeOn('id');
                $merge = $source($table)->withColumn('count', ref('count')->plus(10))->write($loader)->run(...);
                $counts[0] === 11 ? $merge() : self::assertFails(ConflictException::class, 'since this run', $merge);

                self::assertSame($counts, array_column(self::rows($table), 'count'), "{$name} {$case}");
            }
        }
    }

    public function test_merge_delete_and_compact_end_as_if_they_had_come_second(): void
    {
        $row = static fn(int $id, string $name): array => ['id' => $id, 'name' => $name];
        $operations = [
            'append' => static fn(string $table, Filesystem $disk) => self::write([
                $row(1, 'twin'),
                $row(7, 'twin'),
            ], to_delta($table, $disk)->saveMode(append())),
            'merge' => static fn(string $table, Filesystem $disk) => self::write([
                $row(1, 'merged'),
                $row(7, 'merged'),
            ], to_delta($table, $disk)->mergeOn('id')),
            'merge beside' => static fn(string $table, Filesystem $disk) => self::write([$row(
                2,
                'beside',
            )], to_delta($table, $disk)->mergeOn('id')),
            'delete' => static fn(string $table, Filesystem $disk) => delta_table($table, $disk)->delete(ref(
                'id',
            )->isIn([1, 3, 7])),
            'compact' => static fn(string $table, Filesystem $disk) => delta_table($table, $disk)->compact(),
        ];
        $fresh = fn(): string => $this->table([$row(1, 'a'), $row(2, 'a')], [$row(3, 'a'), $row(4, 'a')]);
        $disk = new NativeLocalFilesystem();

        foreach ($operations as $first => $winner) {
            foreach (array_intersect_key(
                $operations,
                array_flip(['merge', 'delete', 'compact']),
            ) as $second => $loser) {
                [$inTurn, $raced] = [$fresh(), $fresh()];
                $winner($inTurn, $disk);
                $loser($inTurn, $disk);
                $loser($raced, Interference::before(static fn() => $winner($raced, $disk)));

                self::assertEqualsCanonicalizing(self::rows($inTurn), self::rows($raced), "{$first}, then {$second}");
                $named = array_merge(...array_map(static fn(array $commit): array => self::actions(
                    $raced,
                    $commit['version'],
                    'add',
                ), delta_table($raced)->history()));
                self::assertCount(count($named), glob("{$raced}/*.parquet"));
            }
        }
    }

    public function test_put_that_fails_lands_once_whether_it_had_landed_had_not_or_does_so_late(): void
    {
        $late = null;
        $fails = static fn() => throw new RuntimeException('The connection was reset.');
        $faults = [
            [static fn(Closure $put): array => [$put(), $fails()]],
            [$fails],
            [
                static function (Closure $put) use (&$late, $fails): void {
                    $late = $put;
                    $fails();
                },
                static function (Closure $put) use (&$late): void {
                    $late();
                    $put();
                },
            ],
        ];

        foreach ($faults as $around) {
            [$table, $filesystem] = [$this->table([['id' => 1]]), new Interference()];
            $filesystem->aroundCommits = $around;
            self::write([['id' => 2]], to_delta($table, $filesystem)->saveMode(append()));

            self::assertSame([1, 2], self::ids($table));
            self::assertCount(2, delta_table($table)->history());
        }
    }

    public function test_files_stay_when_a_commit_cannot_be_confirmed(): void
    {
        [$table, $filesystem, $late] = [$this->table([['id' => 1]]), new Interference(), null];
        $filesystem->aroundCommits = array_fill(0, 3, static function (Closure $put) use (&$late): void {
            $late = $put;

            throw new RuntimeException('No answer came.');
        });

        self::assertFails(
            WriteException::class,
            ['version 1', 'may have landed', 'No answer came'],
            static fn() => self::write([['id' => 2]], to_delta($table, $filesystem)->saveMode(append())),
        );
        $late();
        self::assertSame([1, 2], self::ids($table));
    }

    public function test_stream_wrapper_is_refused_for_writing(): void
    {
        self::assertFails(
            TableException::class,
            'a stream wrapper cannot',
            fn() => self::write([['id' => 1]], 'glob://' . $this->path('t')),
        );
    }

    public function test_store_that_ignores_create_only_puts_is_refused(): void
    {
        [$table, $filesystem] = [$this->table([['id' => 1]]), new Interference()];
        $filesystem->ignoresCreateOnly = true;
        $before = self::files($table);

        self::assertFails(
            TableException::class,
            'ignores create-only',
            static fn() => self::write([['id' => 2]], to_delta($table, $filesystem)->saveMode(append())),
        );
        self::assertFails(
            TableException::class,
            'ignores create-only',
            static fn() => delta_table($table, $filesystem)->delete(lit(true)),
        );
        self::assertSame($before, self::files($table));
        self::assertSame([1], self::ids(from_delta($table, $filesystem)));
    }
}
