<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\Formats;
use Flow\Tests\Support\WatchedFilesystem;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\overwrite;

final class AppendTest extends DatasetTestCase
{
    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_rows_read_back_in_the_order_written(Format $format): void
    {
        foreach ([
            'one/f.ext' => 'one/f.ext',
            'parts/f-{part}.ext' => 'parts/f-{part}.ext',
            'all/{part}.ext' => 'all',
        ] as $path => $read) {
            $loader = $format->to($this->path($path));
            $loader = str_contains($path, '{') ? $loader->withMaxRowsPerFile(1) : $loader;

            foreach (array_chunk(range(1, 18), 3) as $run => $ids) {
                $rows = array_map(static fn(int $id): array => ['id' => $id], $ids);
                self::write($rows, $loader->saveMode($run === 0 ? overwrite() : append()));
            }

            self::assertSame(range(1, 18), $this->ids($format, $read));
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_new_rows_follow_ids_that_were_drawn_at_random(Format $format): void
    {
        foreach (['0000000000000001', 'c0ffee00ffffffff', 'ffffffffffffffff'] as $id) {
            $this->plant($format, "{$id}/f.ext", "{$id}/f-{$id}.ext");
            $loader = $format->to($this->path("{$id}/f.ext"))->saveMode(append());
            array_map(static fn(int $id) => self::write([['id' => $id]], $loader), [3, 4, 5]);
            self::assertSame([1, 2, 3, 4, 5], $this->ids($format, "{$id}/f.ext"));

            self::write([['id' => 6]], $loader->saveMode(overwrite()));
            self::assertSame([6], $this->ids($format, $id));
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_path_reads_back_its_appended_files_and_no_neighbours(Format $format): void
    {
        $this->plant(
            $format,
            'k=0/f-2031.ext',
            'k=0/ff.ext',
            'k=0/g-0123456789abcdef.ext',
            'k=0/f-0123456789abcdef.txt',
        );
        self::write([['id' => 7, 'k' => 0]], $format->to($this->path('f.ext'))->partitionBy('k')->saveMode(append()));

        self::assertSame([7], $this->ids($format, 'k=0/f.ext'));
        self::assertSame([7], $this->ids($format, 'k=*/f.ext'));
        self::assertSame([3], $this->ids($format, 'k=0/g-0123456789abcdef.ext'));
    }

    public function test_archives_read_back_too(): void
    {
        foreach ([$this->path('a.csv.gz'), 'compress.zlib://' . $this->path('b.csv.gz')] as $path) {
            self::write([['id' => 1]], to_csv($path));
            self::write([['id' => 2]], to_csv($path)->saveMode(append()));
            self::assertSame([1, 2], self::flow()->read(from_csv($path))->fetch()->reduceToArray('id'));

            self::write([['id' => 3]], to_csv($path)->saveMode(overwrite()));
            self::assertSame([3], self::flow()->read(from_csv($path))->fetch()->reduceToArray('id'));
        }
    }

    public function test_file_appended_in_a_large_directory_is_seen_at_once(): void
    {
        $format = Formats::all()['csv'];
        array_map(fn(int $number): string => $this->file("{$number}.csv", "id\n1\n"), range(1, 300));

        // Only a directory that has been left alone for a while is remembered.
        sleep(4);
        $filesystem = new WatchedFilesystem();
        $frame = self::flow()->read($format->from($this->path('1.ext'), $filesystem));
        self::assertSame([1, 1], [$frame->count(), $frame->count()]);
        self::assertCount(1, $filesystem->pathsOf('names'));

        self::write([['id' => 2]], $format->to($this->path('1.ext'))->saveMode(append()));
        self::assertSame(2, $frame->count());
    }
}
