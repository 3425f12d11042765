<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\Tests\Support\ChildProcess;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\WatchedFilesystem;
use LogicException;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\overwrite;

/** @group slow */
#[Group('slow')]
final class StagingTest extends DatasetTestCase
{
    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_failed_or_abandoned_run_leaves_nothing(Format $format): void
    {
        $frame = self::flow()
            ->read(from_array(array_map(static fn(int $id): array => ['id' => $id, 'k' => $id % 2], range(1, 5000))))
            ->write($format->to($this->path('new/deep/f.ext'))->partitionBy('k'));

        self::assertFails(
            LogicException::class,
            'stop',
            static fn() => $frame->forEach(static fn() => throw new LogicException('stop')),
        );
        $this->assertTree($format, []);

        $batches = $frame->get();
        $batches->current();
        unset($batches);
        $this->assertTree($format, []);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_exit_during_a_run_leaves_nothing(Format $format): void
    {
        self::assertSame('left', (new ChildProcess('exitWhileWriting', $format, [$this->path('new/f.ext')]))->finish());
        $this->assertTree($format, []);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_forked_child_does_not_discard_the_staging_of_its_parent(Format $format): void
    {
        self::requireFunction('pcntl_fork');

        self::assertSame('done', (new ChildProcess('forkWhileWriting', $format, [$this->path('f.ext')]))->finish());
        self::assertSame(range(1, 20_000), $this->ids($format, ''));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_staging_of_a_live_run_is_hidden_and_kept(Format $format): void
    {
        $child = new ChildProcess('pauseWhileWriting', $format, [$this->path('f.ext'), 'append']);
        self::assertSame('waiting', $child->readLine());
        self::assertMatchesRegularExpression('~^\.flow-tmp-[0-9a-f]{16}-[0-9a-f]{8}/~', $this->tree()[0]);

        self::write([['id' => 0, 'key' => 0, 'text' => 'a']], $format->to($this->path('f.ext'))->saveMode(overwrite()));
        self::assertSame([0], $this->ids($format, '**/*'));

        self::assertSame('done', $child->finish());
        self::assertSame([0, ...range(1, 20_000)], $this->ids($format, ''));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_killed_run_leaves_the_old_rows_and_staging_that_a_later_write_clears(Format $format): void
    {
        $this->plant($format, 'f.ext');
        $child = new ChildProcess('pauseWhileWriting', $format, [$this->path('f.ext'), 'overwrite']);
        self::assertSame('waiting', $child->readLine());
        $child->kill();

        self::assertSame([1], $this->ids($format, '**/*'));
        self::assertNotSame([], preg_grep('~^\.flow-tmp-~', $this->tree()));

        self::write([['id' => 2]], $format->to($this->path('g.ext')));
        $this->assertTree($format, ['f.ext', 'g.ext']);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_link_named_like_staging_is_not_cleared_through(Format $format): void
    {
        $this->plant($format, 'precious/f.ext', 'out/f.ext');
        symlink($this->path('precious'), $this->path('out/.flow-tmp-0123456789abcdef-01234567'));
        self::write([['id' => 3]], $format->to($this->path('out/g.ext')));

        self::assertSame([1], $this->ids($format, 'precious'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_staging_that_is_cleared_before_its_lock_is_made_again(Format $format): void
    {
        $isFirst = true;
        $filesystem = new WatchedFilesystem(function (string $method) use ($format, &$isFirst): void {
            if ($method === 'lock' && $isFirst) {
                $isFirst = false;
                self::write([['id' => 1]], $format->to($this->path('a.ext')));
            }
        });
        self::write([['id' => 2]], $format->to($this->path('b.ext'), $filesystem));

        self::assertCount(2, preg_grep('~\.flow-tmp~', $filesystem->pathsOf('lock')));
        $this->assertTree($format, ['a.ext', 'b.ext']);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_processes_that_append_at_once_lose_nothing(Format $format): void
    {
        $children = array_map(fn(int $first) => new ChildProcess('appendRepeatedly', $format, [
            $this->path('new/deep/f.ext'),
            $first,
            40,
        ]), [1, 41, 81]);

        foreach ($children as $child) {
            self::assertSame('waiting', $child->readLine());
        }

        array_map(static fn(ChildProcess $child) => $child->resume(), $children);

        self::assertSame(
            ['done', 'done', 'done'],
            array_map(static fn(ChildProcess $child) => $child->finish(), $children),
        );
        self::assertEqualsCanonicalizing(range(1, 120), $this->ids($format, 'new'));
        self::assertCount(120, $this->tree());
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_running_out_of_space_names_the_path_and_keeps_the_old_rows(Format $format): void
    {
        $this->plant($format, 'f.ext');
        // A limit on file size makes write() fail part of the way, as a full disk does, and needs no mount.
        $child = new ChildProcess('write', $format, [$this->path('f.ext'), 20_000], "trap '' XFSZ; ulimit -f 64");
        $output = $child->finish();

        self::assertStringContainsString($format->name($this->path('f.ext')), $output);
        self::assertStringContainsString('File too large', $output);
        $this->assertTree($format, ['f.ext']);
        self::assertSame([1], $this->ids($format, 'f.ext'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_read_only_folder_is_named(Format $format): void
    {
        self::requireFunction('posix_setuid');
        mkdir($this->path('locked'), 0o555);

        foreach (['locked/f.ext', 'locked/new/f.ext'] as $path) {
            $output = (new ChildProcess('writeUnprivileged', $format, [$this->path($path)]))->finish();

            self::assertStringContainsString($format->name($this->path($path)), $output);
            self::assertStringContainsString('Permission denied', $output);
        }

        $this->assertTree($format, ['locked/']);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_file_in_place_of_a_directory_is_named(Format $format): void
    {
        $this->file('taken', '');
        $loader = $format->to($this->path('taken/f.ext'));

        self::assertFails(
            RuntimeException::class,
            [$this->path('taken'), 'Not a directory'],
            static fn() => self::write([['id' => 1]], $loader),
        );
    }
}
