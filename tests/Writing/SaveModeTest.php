<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\exception_if_exists;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ignore;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;

final class SaveModeTest extends DatasetTestCase
{
    private const ROWS = [['id' => 11, 'k' => 'a'], ['id' => 12, 'k' => 'b']];

    private const RUN = '-0123456789abcdef';

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_existing_file_stops_the_run_before_it_reads(Format $format): void
    {
        $this->plant($format, 'f.ext', 'g' . self::RUN . '.ext');
        $unreadable = self::flow()->read(from_array(self::ROWS))->withColumn('x', ref('id')->divide(0));

        foreach (['f.ext' => 'f.ext', 'g.ext' => 'g' . self::RUN . '.ext'] as $path => $existing) {
            self::assertFails(
                RuntimeException::class,
                $format->name("Destination path \"file://{$this->path($existing)}\" already exists"),
                $unreadable->write($format->to($this->path($path)))->run(...),
            );
        }

        self::assertSame([1, 2], $this->ids($format, ''));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_one_existing_partition_stops_all(Format $format): void
    {
        $this->plant($format, 'k=b/other.ext');
        $loader = $format->to($this->path('f.ext'))->partitionBy('k')->saveMode(exception_if_exists());

        self::assertFails(
            RuntimeException::class,
            'k=b" already exists',
            static fn() => self::write(self::ROWS, $loader),
        );
        $this->assertTree($format, ['k=b/other.ext']);

        self::write([self::ROWS[0]], $loader);
        self::assertSame([11, 1], $this->ids($format, ''));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_ignore_skips_what_exists_and_writes_the_rest(Format $format): void
    {
        $this->plant($format, 'directories/k=a/other.ext', 'names/a' . self::RUN . '.ext', 'single/f.ext');
        self::write(self::ROWS, $format->to($this->path('directories/f.ext'))->partitionBy('k')->saveMode(ignore()));
        self::write([
            ['id' => 13, 'k' => 'a'],
            ['id' => 14, 'k' => 'b'],
        ], $format->to($this->path('names/{k}.ext'))->partitionBy('k')->saveMode(ignore()));
        self::write(self::ROWS, $format->to($this->path('single/f.ext'))->saveMode(ignore()));
        self::write([['id' => 15]], $format->to($this->path('single/g.ext'))->saveMode(ignore()));

        self::assertSame([1, 12, 2, 14, 3, 15], $this->ids($format, ''));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_append_always_names_files_after_the_run(Format $format): void
    {
        $loader = $format->to($this->path('f.ext'))->partitionBy('k')->saveMode(append());
        self::write(self::ROWS, $loader);
        self::write([self::ROWS[0]], $loader);
        self::write(self::ROWS, $format->to($this->path('part-{part}.ext'))->saveMode(append()));

        $this->assertTree($format, ['k=a/f-RUN.ext', 'k=a/f-RUN.ext', 'k=b/f-RUN.ext', 'part-00000-RUN.ext']);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_overwrite_clears_only_the_partitions_that_get_rows(Format $format): void
    {
        $kept = ['k=a/.hidden', 'k=a/_SUCCESS', 'k=a/inner/f.ext', 'k=c/f.ext', 'f.ext'];
        $this->plant($format, 'k=a/f.ext', 'k=a/f' . self::RUN . '.ext', 'k=a/foreign.txt', ...$kept);
        self::write(
            self::ROWS,
            $format->to($this->path('f.ext'))->partitionBy('k')->saveMode(overwrite())->removeOtherFiles(),
        );

        $this->assertTree($format, ['k=a/f.ext', 'k=b/f.ext', ...$kept]);
        self::assertSame([11], $this->ids($format, 'k=a/f.ext'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_keep_other_files_limits_removal_to_the_destination_name(Format $format): void
    {
        $this->plant($format, 'k=a/p-00000.ext', 'k=a/p-00001.ext', 'k=a/p-00000' . self::RUN . '.ext', 'k=a/p-x.ext');
        $loader = $format->to($this->path('p-{part}.ext'))->partitionBy('k')->saveMode(overwrite())->keepOtherFiles();
        self::write([self::ROWS[0]], $loader);

        self::assertSame([11, 4], $this->ids($format, ''));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_overwrite_of_a_file_never_clears_the_directory_around_it(Format $format): void
    {
        $this->plant(
            $format,
            'a.ext',
            'a' . self::RUN . '.ext',
            'a-2.ext',
            'ab.ext',
            'a.txt',
            'b' . self::RUN . '.ext',
        );
        self::write(self::ROWS, $format->to($this->path('a.ext'))->saveMode(overwrite()));
        $this->assertTree($format, ['a.ext', 'a-2.ext', 'ab.ext', 'a.txt', 'b-RUN.ext']);

        self::write(self::ROWS, $format->to($this->path('{k}.ext'))->partitionBy('k')->saveMode(overwrite()));
        $this->assertTree($format, ['a.ext', 'a-2.ext', 'ab.ext', 'a.txt', 'b.ext']);
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_file_being_read_can_be_overwritten(Format $format): void
    {
        self::write(
            array_map(static fn(int $id): array => ['id' => $id], range(1, 50_000)),
            $format->to($this->path('f.ext')),
        );
        $frame = $this
            ->read($format, 'f.ext')
            ->withColumn('id', ref('id')->plus(1))
            ->write($format->to($this->path('f.ext'))->saveMode(overwrite()));
        $frame->run();
        $frame->run();

        self::assertSame(range(3, 50_002), $this->ids($format, 'f.ext'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_existing_directory_is_taken_as_written(Format $format): void
    {
        mkdir($this->path('what?{x}'));
        self::write(self::ROWS, $format->to($this->path('what?{x}/f[1].ext')));

        self::assertSame([11, 12], $this->ids($format, 'what?{x}/f[1].ext'));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_loader_serves_one_write_at_a_time(Format $format): void
    {
        $loader = $format->to($this->path('f.ext'));
        $frame = self::flow()->read(from_array(self::ROWS))->write($loader);
        $unfinished = $frame->get();
        $unfinished->current();

        self::assertFails(InvalidLogicException::class, 'a loader of its own', $frame->run(...));
        iterator_to_array($unfinished);
        $this->assertTree($format, ['f.ext']);

        $loader->saveMode(overwrite());
        $frame->run();
        self::assertSame([11, 12], $this->ids($format, ''));
    }
}
