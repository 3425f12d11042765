<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\replace;

/** A run reads a dataset and writes it back, while another writer gets in between. */
final class RewriteTest extends DatasetTestCase
{
    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_rows_appended_meanwhile_stay_however_the_dataset_is_read(Format $format): void
    {
        $keys = static fn(): DataFrame => self::flow()->read(from_array([['id' => 1], ['id' => 2]]));
        symlink($this->path('lake'), $this->path('alias'));
        $frames = [
            $this->read($format, 'lake'),
            $this->read($format, 'lake/day=*/f.ext'),
            $this->read($format, 'alias'),
            self::flow()
                ->read(from_all(
                    $format->from($this->path('lake/day=a/*')),
                    $format->from($this->path('lake/day=b/*')),
                )),
            $keys()->join($this->read($format, 'lake'), join_on(['id' => 'id']), 'inner'),
        ];

        foreach ($frames as $frame) {
            foreach ([overwrite(), replace()] as $mode) {
                $this->start($format);
                $frame
                    ->write(self::during(fn() => $this->add($format, [3 => 'a', 4 => 'c'], append())))
                    ->write($this->loader($format, $mode))
                    ->run();

                $isBlind = $frame === $frames[3] && $mode === replace();
                self::assertSame($isBlind ? [1, 3, 2] : [1, 3, 2, 4], $this->ids($format, 'lake'));
            }
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_pruned_partition_goes_but_not_what_was_added_to_it(Format $format): void
    {
        foreach (['lake', 'lake/day=*/*.ext'] as $path) {
            $this->start($format);
            $this
                ->read($format, $path)
                ->filter(ref('day')->equals('a'))
                ->write(self::during(fn() => $this->add($format, [3 => 'b'], append())))
                ->write($this->loader($format, replace()))
                ->run();

            self::assertSame([1, 3], $this->ids($format, 'lake'));
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_file_of_another_name_that_arrives_meanwhile_stays(Format $format): void
    {
        $this->start($format);
        $this
            ->read($format, 'lake')
            ->write(self::during(fn() => $this->file('lake/day=a/upload.txt', '')))
            ->write($this->loader($format, overwrite())->removeOtherFiles())
            ->run();

        $this->assertTree($format, ['lake/day=a/f.ext', 'lake/day=a/upload.txt', 'lake/day=b/f.ext']);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_rewrite_of_what_another_has_rewritten_is_refused(Format $format): void
    {
        $others = [
            [fn() => $this->add($format, [7 => 'a'], overwrite()), [7, 2]],
            [fn() => $this->add($format, [7 => 'c'], replace()), [7]],
            [fn() => $this->add($format, [7 => 'new'], overwrite()), [1, 2, 7]],
        ];

        foreach ($others as $index => [$other, $expected]) {
            $this->start($format);
            $frame = $this->read($format, 'lake')->sortBy('id')->write(self::during($other));
            $frame = $index === 2 ? $frame->withColumn('day', lit('new')) : $frame;

            self::assertFails(
                WriteException::class,
                'Run again',
                $frame->write($this->loader($format, overwrite()))->run(...),
            );
            self::assertSame($expected, $this->ids($format, 'lake'));
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_single_file_keeps_what_is_appended_and_refuses_to_undo_an_overwrite(Format $format): void
    {
        $to = fn(SaveMode $mode): FileLoader => $format->to($this->path('f.ext'))->saveMode($mode);
        $rewrite = fn(int $id, SaveMode $mode) => $this
            ->read($format, 'f.ext')
            ->sortBy('id')
            ->write(self::during(static fn() => self::write([['id' => $id]], $to($mode))))
            ->write($to(overwrite()))
            ->run();
        self::write([['id' => 1]], $to(append()));
        $rewrite(2, append());
        $rewrite(3, append());

        self::assertSame([1, 2, 3], $this->ids($format, 'f.ext'));
        $this->assertTree($format, ['f.ext', 'f-RUN.ext']);

        self::assertFails(WriteException::class, 'Run again', static fn() => $rewrite(40, overwrite()));
        self::assertSame([40], $this->ids($format, 'f.ext'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_run_that_reads_only_a_neighbour_overwrites_whatever_is_there(Format $format): void
    {
        $this->plant($format, 'in.ext');
        $to = fn(SaveMode $mode): FileLoader => $format->to($this->path('out.ext'))->saveMode($mode);

        foreach (['in.ext', 'i*.ext'] as $path) {
            $this
                ->read($format, $path)
                ->write(self::during(static fn() => self::write([['id' => 9]], $to(append()))))
                ->write($to(overwrite()))
                ->run();

            self::assertSame([1], $this->ids($format, 'out.ext'));
        }
    }

    /** @param array<int, string> $days by id */
    private function add(Format $format, array $days, SaveMode $mode): void
    {
        $rows = array_map(
            static fn(int $id, string $day): array => ['id' => $id, 'day' => $day],
            array_keys($days),
            $days,
        );

        self::write($rows, $this->loader($format, $mode));
    }

    private function loader(Format $format, SaveMode $mode): FileLoader
    {
        return $format->to($this->path('lake/f.ext'))->partitionBy('day')->saveMode($mode);
    }

    private function start(Format $format): void
    {
        $this->add($format, [1 => 'a'], replace());
        $this->add($format, [2 => 'b'], append());
    }
}
