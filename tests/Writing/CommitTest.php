<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\Filesystem\Exception\RuntimeException as FilesystemFailure;
use Flow\Filesystem\Store\LocalDisk;
use Flow\Tests\Support\ChildProcess;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\Formats;
use Flow\Tests\Support\WatchedFilesystem;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\DSL\exception_if_exists;
use function Flow\ETL\DSL\ignore;
use function Flow\ETL\DSL\overwrite;

/** @group slow */
#[Group('slow')]
final class CommitTest extends DatasetTestCase
{
    public static function modes(): iterable
    {
        return Formats::times(array_column(
            array_map(static fn(SaveMode $mode): array => [$mode->value, [$mode]], SaveMode::cases()),
            1,
            0,
        ));
    }

    public function test_one_file_among_many_that_cannot_be_synced_is_named(): void
    {
        $paths = array_map(fn(int $number): string => $this->file("{$number}.csv", 'a'), range(0, 299));
        $filesystem = new LocalDisk();
        $filesystem->sync([...$paths, dirname($paths[0])]);
        unlink($paths[277]);

        $this->expectException(FilesystemFailure::class);
        $this->expectExceptionMessageMatches('~sync.*/277\.csv.*No such file~');
        $filesystem->sync($paths);
    }

    /** @dataProvider modes */
    #[DataProvider('modes')]
    public function test_failure_of_any_step_leaves_nothing_of_a_new_dataset(Format $format, SaveMode $mode): void
    {
        $failed = [];

        for ($step = 0; ($method = $this->failStep($format, 'new/deep', $mode, $step)) !== null; $step++) {
            $failed[] = $method;
            $this->assertTree($format, []);
        }

        self::assertSame([], array_diff(['sync', 'moveIfAbsent', 'createDirectory', 'append'], $failed));
        self::assertEqualsCanonicalizing(range(101, 106), $this->ids($format, 'new'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_failure_of_any_step_of_an_overwrite_keeps_old_or_new_rows(Format $format): void
    {
        $failed = [];
        $step = 0;

        do {
            $this->plantOld($format, "{$step}");
            $method = $this->failStep($format, "{$step}", overwrite(), $step);
            $failed[] = $method;
            $ids = $this->assertOldOrNew($format, "{$step}");

            // Until an old file has been replaced, the run can be undone, and is.
            if (!in_array('move', $failed, true)) {
                self::assertSame([1, 2, 3, 4], $ids);
            }

            $last = $step++;
        } while ($method !== null);

        self::assertSame([], array_diff(['sync', 'moveIfAbsent', 'move', 'remove'], $failed));
        self::assertSame([102, 104, 106, 101, 103, 105], $ids);
        self::assertSame([], preg_grep("~^{$last}/\.flow-~", $this->tree()));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_kill_before_any_step_of_an_overwrite_keeps_old_or_new_rows(Format $format): void
    {
        self::requireFunction('posix_kill');
        $step = 0;

        do {
            $this->plantOld($format, "{$step}");
            $output = (new ChildProcess('dieAtStep', $format, [
                $this->path("{$step}/{part}.ext"),
                'overwrite',
                $step,
            ]))->finish();
            $this->assertOldOrNew($format, "{$step}");

            self::write(self::rows(), $this->loader($format, "{$step}")->saveMode(overwrite()));
            self::assertSame([102, 104, 106, 101, 103, 105], $this->ids($format, "{$step}"));
            $step++;
        } while ($output === '');

        self::assertSame('done', $output);
        self::assertGreaterThan(10, $step);
        self::assertSame([], preg_grep('~\.flow-~', $this->tree()));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_empty_directory_of_a_killed_commit_does_not_pass_for_a_partition(Format $format): void
    {
        self::requireFunction('posix_kill');
        $step = 0;

        do {
            $child = new ChildProcess('dieAtStep', $format, [$this->path('out/{part}.ext'), 'ignore', $step++]);
            self::assertSame('', $child->finish());
        } while (!is_dir($this->path('out/key=0')));

        self::write(self::rows(), $this->loader($format, 'out')->saveMode(ignore()));
        self::assertSame([102, 104, 106, 101, 103, 105], $this->ids($format, 'out'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_files_are_synced_before_publishing_and_directories_before_removing(Format $format): void
    {
        $this->plant($format, 'out/key=0/old.ext');
        $filesystem = new WatchedFilesystem();
        self::write(self::rows(), $this->loader($format, 'out', $filesystem)->saveMode(overwrite()));
        $steps = [];

        foreach ($filesystem->steps as [$method, $path]) {
            $name = str_contains($path, '.flow-tmp') ? 'staged' : basename($path, ".{$format->extension}");
            $steps[] = "{$method} {$name}";
        }

        self::assertSame(
            [
                ...array_fill(0, 4, 'sync staged'),
                ...['sync undo', 'sync .flow-commit', 'sync out'],
                ...['moveIfAbsent 00000', 'moveIfAbsent 00001', 'moveIfAbsent 00000', 'moveIfAbsent 00001'],
                ...['sync key=0', 'sync key=1', 'sync out', 'sync redo', 'sync .flow-commit'],
                ...['remove old', 'sync key=0', 'remove undo', 'sync .flow-commit', 'remove redo'],
            ],
            array_values(preg_grep('~^(sync|move|remove (?!staged))~', $steps)),
        );
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_file_that_appears_during_the_commit_is_replaced_only_by_overwrite(Format $format): void
    {
        $race = function (SaveMode $mode) use ($format): void {
            $filesystem = new WatchedFilesystem(function (string $method) use ($format, $mode): void {
                if ($method === 'moveIfAbsent' && !file_exists($format->name($this->path("{$mode->value}/1.ext")))) {
                    $this->plant($format, "{$mode->value}/1.ext");
                }
            });
            $loader = $format->to($this->path("{$mode->value}/{key}.ext"), $filesystem)->partitionBy('key');
            self::write(self::rows(), $loader->saveMode($mode));
        };

        self::assertFails(RuntimeException::class, 'already exists', static fn() => $race(exception_if_exists()));
        $race(ignore());
        $race(overwrite());

        self::assertSame([1], $this->ids($format, 'exception_if_exists'));
        self::assertSame([102, 104, 106, 1], $this->ids($format, 'ignore'));
        self::assertSame([102, 104, 106, 101, 103, 105], $this->ids($format, 'overwrite'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_partition_directory_that_appears_during_the_commit_is_left_alone(Format $format): void
    {
        $filesystem = new WatchedFilesystem(function (string $method, string $path) use ($format): void {
            if ($method === 'createDirectory' && str_ends_with($path, 'key=1')) {
                $this->plant($format, 'out/key=1/other.ext');
            }
        });

        self::assertFails(
            RuntimeException::class,
            'key=1',
            fn() => self::write(self::rows(), $this->loader($format, 'out', $filesystem)),
        );
        $this->assertTree($format, ['out/key=1/other.ext']);
    }

    private static function rows(): array
    {
        return array_map(static fn(int $id): array => ['id' => $id, 'key' => $id % 2], range(101, 106));
    }

    private function assertOldOrNew(Format $format, string $directory): array
    {
        $ids = $this->ids($format, $directory);

        self::assertContains($ids, [[1, 2, 3, 4], [102, 104, 106, 101, 103, 105]], "In {$directory}");

        return $ids;
    }

    /** Makes one change to the filesystem fail. Returns its method, or null if the run has fewer changes. */
    private function failStep(Format $format, string $directory, SaveMode $mode, int $step): ?string
    {
        $broken = null;
        $filesystem = new WatchedFilesystem(static function (string $method, string $path) use (
            &$step,
            &$broken,
        ): void {
            $isCleanUp = $method === 'remove' && str_contains($path, '/.flow-');

            // Once broken, a step stays broken, so that a retry does not hide it.
            if (
                $broken === [$method, $path]
                || !$isCleanUp && $method !== 'names' && $method !== 'lock' && $step-- === 0
            ) {
                $broken = [$method, $path];

                throw FilesystemFailure::cannot($method, $path, 'Input/output error');
            }
        });

        try {
            self::write(self::rows(), $this->loader($format, $directory, $filesystem)->saveMode($mode));
        } catch (RuntimeException $failure) {
            self::assertStringContainsString($this->path($directory), $failure->getMessage());
            self::assertStringContainsString('Input/output error', $failure->getMessage());

            return $broken[0];
        }

        self::assertNull($broken, 'A failure went unreported.');

        return null;
    }

    private function loader(
        Format $format,
        string $directory,
        WatchedFilesystem $filesystem = new WatchedFilesystem(),
    ): FileLoader {
        return $format
            ->to($this->path("{$directory}/{part}.ext"), $filesystem)
            ->partitionBy('key')
            ->withMaxRowsPerFile(2)
            ->removeOtherFiles();
    }

    private function plantOld(Format $format, string $directory): void
    {
        $names = ['key=0/00000.ext', 'key=0/00001.ext', 'key=0/00002.ext', 'key=1/old.ext'];

        $this->plant($format, ...array_map(static fn(string $name): string => "{$directory}/{$name}", $names));
    }
}
