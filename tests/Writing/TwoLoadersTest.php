<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Loader;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\exception_if_exists;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ignore;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\to_branch;

final class TwoLoadersTest extends FlowTestCase
{
    public function test_two_loaders_of_one_file_are_refused_before_either_publishes(): void
    {
        foreach ([overwrite(), ignore(), exception_if_exists()] as $mode) {
            $loader = fn() => to_csv($this->path('out/a.csv'))->saveMode($mode);

            self::assertFails(
                WriteException::class,
                ['Two loaders', 'out/a.csv'],
                static fn() => self::split($loader(), $loader()),
            );
            self::assertDirectoryDoesNotExist($this->path('out'));
        }
    }

    public function test_loaders_share_a_partition_only_if_they_keep_other_files(): void
    {
        $loader = fn(string $name) => to_csv($this->path("out/{$name}.csv"))
            ->partitionBy('same')
            ->saveMode(overwrite());

        self::assertFails(
            WriteException::class,
            ['same=x', 'keepOtherFiles()'],
            static fn() => self::split($loader('a'), $loader('b')),
        );
        self::split($loader('a')->keepOtherFiles(), $loader('b')->keepOtherFiles());
        self::assertSame(
            2,
            self::flow()
                ->read(from_csv($this->path('out')))
                ->count(),
        );
    }

    public function test_loaders_may_append_to_one_file_or_fill_different_partitions(): void
    {
        $appending = fn() => to_csv($this->path('out/one/a.csv'))->saveMode(append());
        $partitioned = fn() => to_csv($this->path('out/two/a.csv'))->partitionBy('id')->saveMode(overwrite());
        self::split($appending(), $appending());
        self::split($partitioned(), $partitioned());

        self::assertSame(
            2,
            self::flow()
                ->read(from_csv($this->path('out/one')))
                ->count(),
        );
        self::assertSame(
            2,
            self::flow()
                ->read(from_csv($this->path('out/two')))
                ->count(),
        );
    }

    private static function split(Loader $first, Loader $second): void
    {
        self::flow()
            ->read(from_array([['id' => 1, 'same' => 'x'], ['id' => 2, 'same' => 'x']]))
            ->write(to_branch(ref('id')->equals(1), $first))
            ->write(to_branch(ref('id')->equals(2), $second))
            ->run();
    }
}
