<?php

declare(strict_types=1);

namespace Flow\Tests\Filesystem;

use DomainException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException as RefusedException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\overwrite;
use function Flow\Filesystem\DSL\file_copy;
use function Flow\Filesystem\DSL\file_move;
use function Flow\Filesystem\DSL\fstab;
use function Flow\Filesystem\DSL\memory_filesystem;
use function Flow\Filesystem\DSL\native_local_filesystem;
use function Flow\Filesystem\DSL\partition;
use function Flow\Filesystem\DSL\path;
use function Flow\Filesystem\DSL\stdout_filesystem;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

/** What is particular to one filesystem, and the table of them. */
final class FilesystemsTest extends DatasetTestCase
{
    private const ROWS = [['id' => 1, 'k' => 'a'], ['id' => 2, 'k' => 'b']];

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_standard_output_gets_the_bytes_of_the_file(Format $format): void
    {
        $target = path($format->name('stdout://f.ext'), ['stream' => 'output']);
        // Arrow has a format of its own for streams.
        $file = $this->path($format->extension === 'arrow' ? 'f.arrows' : 'f.ext');
        self::write(self::ROWS, $format->to($file));
        $this->expectOutputString(file_get_contents($format->name($file)));

        self::write(self::ROWS, $format->to($target, stdout_filesystem()));
    }

    public function test_standard_output_takes_a_copy_and_cannot_be_read(): void
    {
        [$stdout, $target] = [stdout_filesystem(), path('stdout://f.csv', ['stream' => 'output'])];
        $this->expectOutputString('text');
        file_copy(fstab())->execute(path($this->file('f.txt', 'text')), $target);

        self::assertFails(RuntimeException::class, 'only be written', static fn() => $stdout->readFrom($target));
        self::assertFails(
            RefusedException::class,
            'cannot be read',
            static fn() => from_csv($target, filesystem: $stdout),
        );
        self::assertFails(
            RefusedException::class,
            'php://output',
            static fn() => self::write(self::ROWS, to_csv($target, filesystem: $stdout)->partitionBy('k')),
        );
    }

    public function test_a_request_that_fails_leaves_each_partition_its_old_rows_or_its_new_ones(): void
    {
        $new = [['id' => 3, 'k' => 'a'], ['id' => 4, 'k' => 'b']];
        $outcomes = [];

        for ($failing = 0, $requests = 1; $failing < $requests; $failing++) {
            $store = new KeyValueFilesystem();
            $loader = to_csv('kv://out/f.csv', filesystem: $store)->partitionBy('k')->saveMode(overwrite());
            self::write(self::ROWS, $loader);
            $requests = 0;
            $store->before = static function () use (&$requests, $failing): void {
                $requests++ === $failing && throw new DomainException('Refused at https://u:secret@example.test/a.');
            };

            try {
                self::write($new, $loader);
            } catch (WriteException $failure) {
                self::assertStringContainsString('Refused at https://***@example.test', $failure->getMessage());
                $requests = PHP_INT_MAX;
            }

            $store->before = null;
            $ids = self::flow()->read(from_csv('kv://out', filesystem: $store))->fetch()->reduceToArray('id');
            $outcomes[implode(' ', $ids)] = true;
        }

        self::assertSame(['1 2', '3 2', '3 4'], array_keys($outcomes));
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_a_file_of_a_users_class_is_never_held_whole(Format $format): void
    {
        $store = new KeyValueFilesystem();
        $rows = static function (): iterable {
            for ($id = 0; $id < 24_000; $id++) {
                yield ['id' => $id, 'text' => 'x' . bin2hex(random_bytes(1000))];
            }
        };
        memory_reset_peak_usage();
        $before = memory_get_usage();

        self::flow()->read(from_array($rows()))->write($format->to('kv://f.ext', $store))->run();
        $count = 0;

        foreach (self::flow()->read($format->from('kv://f.ext', $store))->getEachAsArray() as $row) {
            $count += (int) (strlen($row['text']) === 2001);
        }

        self::assertSame(24_000, $count);
        self::assertLessThan(fstat(reset($store->objects))['size'], memory_get_peak_usage() - $before);
    }

    public function test_several_files_that_are_read_to_their_footers_share_one_buffer(): void
    {
        $store = new KeyValueFilesystem();
        $rows = array_map(static fn(int $id): array => ['text' => bin2hex(random_bytes(1000))], range(1, 10_000));
        self::write($rows, to_floe('kv://0.floe', filesystem: $store));
        $store->objects += array_fill_keys(['/1.floe', '/2.floe', '/3.floe'], $store->objects['/0.floe']);
        memory_reset_peak_usage();
        $before = memory_get_usage();

        self::assertSame(40_000, self::flow()->read(from_floe('kv://*.floe', filesystem: $store))->count());
        self::assertLessThan(60 << 20, memory_get_peak_usage() - $before);
    }

    public function test_a_copy_keeps_the_permissions_of_the_file_that_it_replaces(): void
    {
        chmod($private = $this->file('private.txt', 'old'), 0o600);
        $copy = file_copy(fstab());

        self::assertFails(
            RuntimeException::class,
            'missing',
            fn() => $copy->execute(path($this->path('missing')), path($private)),
        );
        self::assertSame('old', file_get_contents($private));

        $copy->execute(path($this->file('new.txt', 'new')), path($private));
        clearstatcache();
        self::assertSame(['new', 0o600], [file_get_contents($private), fileperms($private) & 0o777]);
        self::assertSame(['new.txt', 'private.txt'], $this->tree());
    }

    public function test_a_file_that_is_moved_onto_itself_by_another_protocol_stays(): void
    {
        $file = $this->file('f.txt', 'text');
        $table = fstab(native_local_filesystem(), native_local_filesystem('data'));

        self::assertFails(
            RuntimeException::class,
            'same file',
            static fn() => file_move($table)->execute(path("data://{$file}"), path($file)),
        );
        self::assertStringEqualsFile($file, 'text');
    }

    public function test_the_table_has_one_filesystem_for_a_protocol(): void
    {
        $table = fstab();
        $memory = $table->for('memory');

        self::assertCount(3, $table->filesystems());
        self::assertSame($memory, $table->for(path('memory://f.csv')));
        self::assertFails(
            InvalidArgumentException::class,
            'already',
            static fn() => $table->mount(memory_filesystem()),
        );
        $table->unmount($memory);
        self::assertFails(InvalidArgumentException::class, 'memory://', static fn() => $table->for('memory'));
    }

    public function test_only_a_filesystem_without_state_is_rebuilt_from_an_array(): void
    {
        $local = native_local_filesystem('data');

        self::assertEquals($local, NativeLocalFilesystem::fromArray($local->normalize()));
        self::assertNull(memory_filesystem()->normalize());
    }

    public function test_a_path_gives_others_of_its_protocol_and_options(): void
    {
        $path = path('aws-s3://lake/orders.csv', ['acl' => 'private']);
        $partitioned = $path->addPartitions(partition('day', 'a/b'), partition('k', null));

        self::assertSame(['aws-s3', '/lake/orders.csv'], [$path->protocol(), $path->path()]);
        self::assertSame('aws-s3://lake/day=a%2Fb/k=__HIVE_DEFAULT_PARTITION__/orders.csv', $partitioned->uri());
        self::assertSame(
            ['day' => 'a/b', 'k' => null],
            array_column($partitioned->partitions()->toArray(), 'value', 'name'),
        );
        self::assertSame('private', $partitioned->options()->get('acl'));
        self::assertSame('aws-s3://lake/orders.json', $path->setExtension('json')->uri());
        self::assertSame('aws-s3://lake/x/y', $path->parentDirectory()->suffix('x/y')->uri());
        self::assertMatchesRegularExpression('~^aws-s3://lake/orders_\w+\.csv$~', $path->randomize()->uri());

        $pattern = path('aws-s3://lake/day=*/**/*.csv');

        self::assertSame([true, false], [$pattern->isPattern(), $path->isPattern()]);
        self::assertSame([true, false], [$pattern->matches($partitioned), $pattern->matches($path)]);
        self::assertSame('aws-s3://lake', $pattern->staticPart()->uri());
    }
}
