<?php

declare(strict_types=1);

namespace Flow\Tests\Filesystem;

use DomainException;
use Exception;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\Filesystem\Exception\FileExistsException;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\Formats;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\files;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_path_partitions;
use function Flow\ETL\DSL\ignore;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\replace;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Filesystem\DSL\file_copy;
use function Flow\Filesystem\DSL\file_move;
use function Flow\Filesystem\DSL\fstab;
use function Flow\Filesystem\DSL\memory_filesystem;
use function Flow\Filesystem\DSL\operation_options;
use function Flow\Filesystem\DSL\path;

/** What holds on every store: for the filesystem's own methods, and for datasets of every format. */
class StoreContractTest extends StoreTestCase
{
    private const ROWS = [['id' => 1, 'k' => 'a'], ['id' => 2, 'k' => 'b/*é'], ['id' => 3, 'k' => 'a']];

    public static function storesAndFormats(): iterable
    {
        return Formats::times(iterator_to_array(static::stores()));
    }

    /** @dataProvider stores */
    #[DataProvider('stores')]
    public function test_a_file_is_written_replaced_and_read_in_every_way(string $store): void
    {
        $filesystem = $this->on($store);
        $this->put('new/deep/f.txt', 'a much longer text than the next');
        $resource = fopen('php://memory', 'r+');
        fwrite($resource, "two\n\0three");
        $filesystem->writeTo($this->place('new/deep/f.txt'))->append("one\n")->fromResource($resource)->close();
        $file = $filesystem->readFrom($this->place('new/deep/f.txt'));

        self::assertSame(14, $file->size());
        self::assertSame(['ree', 'two', 'ee'], [$file->read(3, -3), $file->read(3, 4), $file->read(9, 12)]);
        self::assertSame(["one\ntwo\n", "\0three"], iterator_to_array($file->iterate(8), false));
        self::assertSame(['one', 'two', "\0three"], iterator_to_array($file->readLines(length: 3), false));
        self::assertSame("one\ntwo\n\0three", $file->content());
        self::assertTrue($file->path()->isEqual($this->place('new/deep/f.txt')));
        self::assertTrue($file->isOpen());
        $file->close();
        self::assertFalse($file->isOpen());
    }

    /** @dataProvider stores */
    #[DataProvider('stores')]
    public function test_append_adds_to_a_file_or_starts_it(string $store): void
    {
        $this->on($store)->appendTo($this->place('log.txt'))->append('a')->close();
        $this->filesystem->appendTo($this->place('log.txt'))->append('b')->close();

        self::assertSame('ab', $this->content('log.txt'));
    }

    /** @dataProvider stores */
    #[DataProvider('stores')]
    public function test_of_two_that_create_a_file_the_first_to_close_wins(string $store): void
    {
        $first = $this->on($store)->create($this->place('f.txt'))->append('first');
        $second = $this->filesystem->create($this->place('f.txt'))->append('second');
        $this->filesystem->create($this->place('dropped.txt'))->append('never closed');

        self::assertNull($this->filesystem->status($this->place('f.txt')));
        $second->close();
        self::assertFails(FileExistsException::class, 'f.txt', $first->close(...));
        self::assertSame('second', $this->content('f.txt'));
        self::assertSame(['f.txt'], $this->files());
    }

    /** @dataProvider stores */
    #[DataProvider('stores')]
    public function test_files_are_listed_moved_and_removed(string $store): void
    {
        $filesystem = $this->on($store);
        array_map(fn(string $name) => $this->put($name, $name), ['a.csv', 'b.txt', 'x/c.csv', 'x/y/d.csv']);

        self::assertSame(['a.csv'], $this->files('*.csv'));
        self::assertSame(['a.csv', 'x/c.csv', 'x/y/d.csv'], $this->files('**/*.csv'));
        self::assertSame(['a.csv', 'b.txt'], $this->files('[a-b].{csv,txt}'));
        self::assertSame([], $this->files('missing/*'));
        self::assertSame(7, $filesystem->status($this->place('x/*.csv'))->size);

        self::assertTrue($filesystem->mv($this->place('a.csv'), $this->place('b.txt')));
        self::assertTrue($filesystem->mv($this->place('b.txt'), $this->place('z/e.csv')));
        self::assertFalse($filesystem->mv($this->place('a.csv'), $this->place('z/e.csv')));
        self::assertSame('a.csv', $this->content('z/e.csv'));

        self::assertFalse($filesystem->rm($this->place('x'), recursive: false));
        self::assertTrue($filesystem->rm($this->place('x/*.csv')));
        self::assertSame(['x/y/d.csv', 'z/e.csv'], $this->files());
        self::assertTrue($filesystem->rm($this->place('x')));
        self::assertFalse($filesystem->rm($this->place('x')));
        self::assertSame(['z/e.csv'], $this->files());
    }

    /** @dataProvider stores */
    #[DataProvider('stores')]
    public function test_a_file_is_copied_and_moved_between_stores(string $store): void
    {
        $table = fstab($this->on($store), $other = memory_filesystem('other'));
        $this->put('f.bin', $bytes = str_repeat("\0\xff\n", 1000));
        $this->put('g.bin', 'old');

        self::assertTrue(file_copy($table)->execute($this->place('f.bin'), $this->place('f.bin')));
        self::assertTrue(file_move($table, operation_options(7))->execute(
            $this->place('f.bin'),
            path('other://f.bin'),
        ));
        self::assertTrue(file_move($table)->execute(path('other://f.bin'), $this->place('g.bin')));
        self::assertSame($bytes, $this->content('g.bin'));
        self::assertSame(['g.bin'], $this->files());
        self::assertNull($other->status(path('other://f.bin')));
    }

    /** @dataProvider storesAndFormats */
    #[DataProvider('storesAndFormats')]
    public function test_save_modes_of_one_file(Format $format, string $store): void
    {
        $this->on($store);
        $loader = $this->to($format, 'out/f.ext');
        self::assertFails(Exception::class, 'out/f.', fn() => $this->stored($format, 'out/f.ext'));

        self::write(self::ROWS, $loader);
        self::assertSame(self::ROWS, $this->from($format, 'out/f.ext')->fetch()->toArray());
        self::assertFails(WriteException::class, 'already exists', static fn() => self::write(self::ROWS, $loader));

        self::write([['id' => 4, 'k' => 'c']], $loader->saveMode(ignore()));
        self::write([['id' => 5, 'k' => 'c']], $loader->saveMode(append()));
        self::assertSame([1, 2, 3, 5], $this->stored($format, 'out/f.ext'));

        self::write([['id' => 6, 'k' => 'c']], $loader->saveMode(overwrite()));
        self::assertSame([6], $this->stored($format, 'out'));
        self::assertSame([$format->name('out/f.ext')], $this->files());
    }

    /** @dataProvider storesAndFormats */
    #[DataProvider('storesAndFormats')]
    public function test_save_modes_of_partitions(Format $format, string $store): void
    {
        $this->on($store);
        $loader = $this->to($format, 'f-{part}.ext')->partitionBy('k')->withMaxRowsPerFile(1);

        self::write(self::ROWS, $loader);
        self::assertSame([self::ROWS[0], self::ROWS[2], self::ROWS[1]], $this->from($format, '')->fetch()->toArray());
        self::assertFails(WriteException::class, 'already exists', static fn() => self::write(self::ROWS, $loader));

        self::write([['id' => 4, 'k' => 'a'], ['id' => 5, 'k' => 'c']], $loader->saveMode(ignore()));
        self::write([['id' => 6, 'k' => 'c']], $loader->saveMode(append()));
        self::assertSame([1, 3, 2, 5, 6], $this->stored($format, 'k=*/*.ext'));

        self::write([
            ['id' => 7, 'k' => 'a'],
            ['id' => 8, 'k' => 'c'],
            ['id' => 9, 'k' => 'c'],
        ], $loader->saveMode(overwrite()));
        self::assertSame([7, 2, 8, 9], $this->stored($format, '**/*.ext'));

        self::write([['id' => 10, 'k' => 'c']], $loader->saveMode(replace()));
        self::assertSame([10], $this->stored($format, ''));
        self::assertSame([$format->name('k=c/f-00000.ext')], $this->files());

        // The partitions that went have left nothing that counts as one.
        self::write([['id' => 11, 'k' => 'a']], $this->to($format, 'f.ext')->partitionBy('k'));
        self::assertSame([11, 10], $this->stored($format, ''));
    }

    /** @dataProvider storesAndFormats */
    #[DataProvider('storesAndFormats')]
    public function test_a_pruned_partition_is_not_opened(Format $format, string $store): void
    {
        $this->on($store);
        self::write(self::ROWS, $this->to($format, 'f.ext')->partitionBy('k'));
        $this->put($format->name('k=z/f.ext'), "\0\"{ no format reads this");
        $source = $format
            ->from($this->place('k=*/f.ext')->uri(), $this->filesystem)
            ->withSchema(schema(int_schema('id'), str_schema('k')));

        self::assertSame(
            [1, 3],
            self::flow()->read($source)->filter(ref('k')->equals('a'))->fetch()->reduceToArray('id'),
        );
    }

    /** @dataProvider storesAndFormats */
    #[DataProvider('storesAndFormats')]
    public function test_a_file_is_rewritten_from_itself_unless_the_run_fails(Format $format, string $store): void
    {
        $this->on($store);
        self::write(self::ROWS, $this->to($format, 'f.ext'));
        $rewrite = fn(): DataFrame => $this
            ->from($format, 'f.ext')
            ->withColumn('id', ref('id')->plus(lit(10)))
            ->write($this->to($format, 'f.ext')->saveMode(overwrite()));
        $failing = self::during(static fn() => throw new DomainException('Stop.'));

        self::assertFails(DomainException::class, 'Stop.', $rewrite()->write($failing)->run(...));
        self::assertSame([1, 2, 3], $this->stored($format, 'f.ext'));
        $rewrite()->run();
        self::assertSame([11, 12, 13], $this->stored($format, 'f.ext'));
        self::assertSame([$format->name('f.ext')], $this->files());
    }

    /** @dataProvider stores */
    #[DataProvider('stores')]
    public function test_archives_listings_and_names_that_look_like_patterns(string $store): void
    {
        $filesystem = $this->on($store);
        $csv = Formats::all()['csv'];
        self::write(self::ROWS, $this->to($csv, 'a [1]/f.csv.gz')->partitionBy('k'));
        $this->put('a 1/k=a/f.csv', "id\n9\n");

        self::assertSame("id\n1\n3\n", gzdecode($this->content('a [1]/k=a/f.csv.gz')));
        self::assertSame([1, 3, 2], $this->stored($csv, 'a [1]'));
        self::assertSame(
            [$this->place('a 1/k=a/f.csv')->location()],
            self::flow()
                ->read(files($this->place('**/*.csv'), $filesystem))
                ->fetch()
                ->reduceToArray('path'),
        );
        self::assertSame(
            [['k' => 'a'], ['k' => 'b/*é']],
            self::flow()
                ->read(from_path_partitions($this->place('a [1]'), $filesystem))
                ->fetch()
                ->reduceToArray('partitions'),
        );
    }

    /** @dataProvider stores */
    #[DataProvider('stores')]
    public function test_two_loaders_cannot_share_a_file_unless_their_stores_differ(string $store): void
    {
        $this->on($store);
        $csv = Formats::all()['csv'];
        $frame = fn(): DataFrame => self::flow()->read(from_array(self::ROWS))->write($this->to($csv, 'f.csv'));
        $twin = $this->to($csv, 'f.csv')->saveMode(overwrite());

        self::assertFails(WriteException::class, 'f.csv', $frame()->write($twin)->run(...));
        self::assertSame([], $this->files());

        $frame()->write($csv->to('memory://root/f.csv', $other = memory_filesystem()))->run();
        self::assertSame($this->content('f.csv'), $other->readFrom(path('memory://root/f.csv'))->content());
    }

    /** @dataProvider storesAndFormats */
    #[DataProvider('storesAndFormats')]
    public function test_a_path_of_another_protocol_is_refused(Format $format, string $store): void
    {
        $filesystem = $this->on($store);

        foreach ([$format->from(...), $format->to(...)] as $open) {
            self::assertFails(
                InvalidArgumentException::class,
                'other://',
                static fn() => $open('other://f.ext', $filesystem),
            );
        }
    }

    private function from(Format $format, string $name): DataFrame
    {
        return self::flow()->read($format->from($this->place($name)->uri(), $this->filesystem));
    }

    private function stored(Format $format, string $name): array
    {
        return $this->from($format, $name)->fetch()->reduceToArray('id');
    }

    private function to(Format $format, string $name): FileLoader
    {
        return $format->to($this->place($name)->uri(), $this->filesystem);
    }
}
