<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\replace;
use function Flow\ETL\DSL\to_branch;

final class ReplaceTest extends DatasetTestCase
{
    private const ROWS = [
        ['id' => 1, 'zone' => 'north', 'shop' => 'a'],
        ['id' => 2, 'zone' => 'north', 'shop' => 'b'],
        ['id' => 3, 'zone' => 'south', 'shop' => 'c'],
    ];

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_partitions_that_get_no_rows_go(Format $format): void
    {
        $layouts = [
            'f.ext' => 'zone=north/shop=b/f.ext',
            '{shop}.ext' => 'zone=north/b.ext',
            '{zone}/{shop}/{part}.ext' => 'north/b/00000.ext',
            '{zone}_{shop}.ext' => 'north_b.ext',
        ];

        foreach ($layouts as $path => $left) {
            $loader = $format->to($this->path($path))->partitionBy(['zone', 'shop']);
            self::write(self::ROWS, $loader);
            self::write(self::ROWS, $loader->saveMode(append()));
            self::write([self::ROWS[1]], $loader->saveMode(replace()));
            $this->assertTree($format, [$left]);

            self::flow()->read(from_array(self::ROWS))->limit(0)->write($loader)->run();
            $this->assertTree($format, []);
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_filter_deletes_from_the_dataset_that_it_reads(Format $format): void
    {
        $loader = $format->to($this->path('f.ext'))->partitionBy('zone');

        foreach (['', 'zone=*/*.ext'] as $path) {
            foreach ([ref('id')->lessThan(3), ref('zone')->equals('north')] as $condition) {
                self::write(self::ROWS, $loader->saveMode(overwrite()));
                $this->read($format, $path)->filter($condition)->write($loader->saveMode(replace()))->run();

                $this->assertTree($format, ['zone=north/f.ext']);
                self::assertSame([1, 2], $this->ids($format, ''));
            }
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_what_is_no_partition_stays(Format $format): void
    {
        $kept = ['f.ext', 'notes/f.ext', 'zone=west/.keep', 'zone=west/inner/f.ext', 'year=1/other.ext'];
        $this->plant($format, 'zone=west/f.ext', ...$kept);
        self::write([self::ROWS[0]], $format->to($this->path('f.ext'))->partitionBy('zone')->saveMode(replace()));
        $this->assertTree($format, ['zone=north/f.ext', ...$kept]);

        self::write([self::ROWS[0]], $format->to($this->path('f.ext'))->saveMode(replace()));
        $this->assertTree($format, ['zone=north/f.ext', ...$kept]);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_files_of_another_name_or_layout_are_refused_until_the_loader_says(Format $format): void
    {
        $cases = [
            [overwrite(), 'zone=north/returns.ext'],
            [overwrite(), 'zone=north/notes.txt'],
            [replace(),   'zone=west/returns.ext'],
            [replace(),   'shop=a/f.ext'],
        ];

        foreach ($cases as [$mode, $other]) {
            $this->plant($format, 'zone=north/f.ext', $other);
            $loader = $format->to($this->path('f.ext'))->partitionBy('zone')->saveMode($mode);

            self::assertFails(
                WriteException::class,
                [$format->name($other), 'removeOtherFiles()', 'keepOtherFiles()'],
                static fn() => self::write(self::ROWS, $loader),
            );
            $this->assertTree($format, ['zone=north/f.ext', $other]);

            self::write([self::ROWS[0]], $loader->keepOtherFiles());
            $this->assertTree($format, ['zone=north/f.ext', $other]);

            self::write([self::ROWS[0]], $loader->removeOtherFiles());
            $this->assertTree($format, ['zone=north/f.ext']);
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_refusal_of_a_later_loader_comes_before_any_publishes(Format $format): void
    {
        $this->plant($format, 'b/zone=north/other.ext');
        $to = fn(string $path): FileLoader => $format->to($this->path($path))->partitionBy('zone');
        $frame = self::flow()->read(from_array(self::ROWS))->write($to('a/f.ext'));
        $nothing = to_branch(ref('id')->equals(0), $to('a/f.ext')->saveMode(replace()));

        self::assertFails(
            WriteException::class,
            'other.',
            $frame->write($to('b/f.ext')->saveMode(overwrite()))->run(...),
        );
        self::assertFails(WriteException::class, 'Two loaders', $frame->write($nothing)->run(...));
        $this->assertTree($format, ['b/zone=north/other.ext']);
    }
}
