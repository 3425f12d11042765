<?php

declare(strict_types=1);

namespace Flow\Tests\Memory;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\CacheException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Storage\ApcuRowsStorage;
use Flow\ETL\Storage\Floe\FloeSerializer;
use Flow\ETL\Storage\MemoryRowsStorage;
use Flow\ETL\Storage\PsrRowsStorage;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Storage\Serializer\Exception\SerializationException;
use Flow\ETL\Values\Rows;
use Flow\Tests\Chain\CacheTest;
use Flow\Tests\Chain\ChainTestCase;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Spill\CountingStorage;
use Flow\Tests\Support\Php;
use Symfony\Component\Cache\Adapter\ArrayAdapter;
use Symfony\Component\Cache\Psr16Cache;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\external_sort;
use function Flow\ETL\DSL\filesystem_cache;
use function Flow\ETL\DSL\from_cache;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\Filesystem\DSL\memory_filesystem;
use function Flow\Filesystem\DSL\path;

final class RowsStorageTest extends ChainTestCase
{
    public static function persistent(): array
    {
        return ['disk' => ['disk'], 'filesystem' => ['filesystem'], 'PSR-16' => ['PSR-16'], 'APCu' => ['APCu']];
    }

    public static function kinds(): array
    {
        return [...self::persistent(), 'memory' => ['memory']];
    }

    /** @dataProvider kinds */
    public function test_a_key_gives_back_what_was_appended(string $kind): void
    {
        $storage = $this->opener($kind)();
        $key = '../{any}:text';
        $storage->append($key, self::rows(1));
        $storage->append('empty', self::rows());
        $storage->append($key, self::rows(2, 3));

        self::assertTrue($storage->has($key));
        self::assertSame([[1], [2, 3]], self::stored($storage, $key));

        $storage->close($key);
        $storage->append($key, self::rows(4));

        self::assertSame([1, 2, 3, 4], self::column(self::flow()->read(from_cache($key, cache: $storage))));
        self::assertSame(4, $storage->rows($key)->exactly());
        self::assertSame([[1], [2, 3], [4]], self::stored($storage, $key));
        self::assertFails(
            SchemaMismatchException::class,
            'n: integer',
            static fn() => $storage->append($key, self::rows(1)->select()),
        );

        $storage->remove($key);
        $storage->remove($key);
        $state = static fn(string $key): array => [
            $storage->has($key),
            self::stored($storage, $key),
            $storage->rows($key)->exactly(),
            $storage->schema($key)?->toString(),
        ];

        self::assertSame([false, [], 0, null], $state($key));
        self::assertSame([true, [], 0, 'n: integer'], $state('empty'));
    }

    /** @dataProvider persistent */
    public function test_others_find_the_rows_once_they_are_closed(string $kind): void
    {
        $open = $this->opener($kind);
        $writer = $open();
        $writer->append('a', self::rows(1));

        self::assertFalse($open()->has('a'));

        $writer->close('a');
        $writer->append('a', self::rows(2));
        unset($writer);

        self::assertSame([[1]], self::stored($open(), 'a'));
    }

    /** @dataProvider kinds */
    public function test_a_cache_keeps_every_type_and_only_the_rows_of_a_run_that_succeeds(string $kind): void
    {
        $flow = data_frame(self::config()->cache($this->opener($kind)()));
        $frame = $flow->read(CacheTest::everyType());
        $plain = static fn(DataFrame $frame) => [$frame->schema()->normalize(), serialize($frame->fetch()->toArray())];
        $flow->read(new Numbers(4))->cache('a')->run();
        $frame->cache('a')->run();

        self::assertFails(
            EvaluationException::class,
            'Row 7',
            $flow->read(new Numbers(9))->cache('a')->withColumn('x', self::failingAt(7))->run(...),
        );
        self::assertSame($plain($frame), $plain($flow->read(from_cache('a'))));
    }

    /** @dataProvider kinds */
    public function test_a_sort_spills_to_it(string $kind): void
    {
        self::assertSame(range(299, 0), self::column(self::spillingSort($this->opener($kind)())));
    }

    public function test_a_storage_that_loses_spilled_rows_fails_the_run(): void
    {
        $storage = new CountingStorage();
        $storage->lostBatches = 1;

        self::assertFails(RuntimeException::class, 'spilled rows', self::spillingSort($storage)->run(...));
    }

    public function test_a_storage_of_your_own_is_closed_after_a_run(): void
    {
        $storage = new CountingStorage();
        self::numbers(4)->cache('a', cache: $storage)->run();

        self::assertSame(['a'], $storage->closed);
    }

    public function test_a_local_storage_has_the_files_of_cache_dir(): void
    {
        self::numbers(2)
            ->cache('a', cache: filesystem_cache($this->path('cache')))
            ->run();
        $flow = data_frame(self::config()->cacheDir($this->path('cache')));

        self::assertSame([0, 1], self::column($flow->read(from_cache('a'))));
    }

    public function test_no_item_stays_after_a_failure_a_replacement_or_a_removal(): void
    {
        $storage = new PsrRowsStorage(new Psr16Cache($pool = self::pool()));
        $items = static fn(): int => count(array_filter($pool->getValues()));
        self::numbers(9)->cache('a', cache: $storage)->run();
        self::numbers(2)->cache('a', cache: $storage)->run();
        self::assertFails(
            EvaluationException::class,
            'Row 7',
            self::numbers(9)->cache('a', cache: $storage)->withColumn('x', self::failingAt(7))->run(...),
        );
        gc_collect_cycles();

        self::assertSame(2, $items());

        $storage->remove('a');

        self::assertSame(0, $items());
    }

    public function test_an_evicted_batch_never_shortens_the_rows(): void
    {
        $storage = new PsrRowsStorage($cache = new Psr16Cache($pool = self::pool()));
        self::numbers(9)->cache('a', cache: $storage)->run();
        $reader = $storage->get('a');
        $reader->current();
        $cache->delete(current(preg_grep('/\.1$/', array_keys($pool->getValues()))));

        self::assertFails(CacheException::class, 'evicted', $reader->next(...));
        self::assertSame([0], self::column(self::flow()->read(from_cache('a', new Numbers(1), cache: $storage))));
    }

    public function test_a_cache_that_is_too_small_fails_the_write(): void
    {
        $storage = new PsrRowsStorage(new Psr16Cache(self::pool(maxItems: 2)));

        self::assertFails(CacheException::class, 'more room', self::numbers(9)->cache('a', cache: $storage)->run(...));
        self::assertFails(
            InvalidArgumentException::class,
            'a:b',
            static fn() => new PsrRowsStorage(new Psr16Cache(self::pool()), prefix: 'a:b'),
        );
    }

    public function test_apcu_that_is_off_is_refused(): void
    {
        $code = 'require $argv[1]; try { new Flow\ETL\Storage\ApcuRowsStorage(); } catch (Exception $e) { echo $e->getMessage(); }';
        $command = [
            ...Php::command(false, ['apc.enable_cli' => '0']),
            ...['-r', $code, dirname(__DIR__, 2) . '/vendor/autoload.php'],
        ];

        self::assertStringContainsString(
            'set apc.enable_cli=1',
            shell_exec(implode(' ', array_map(escapeshellarg(...), $command))),
        );
    }

    public function test_the_serializer_keeps_its_bytes_and_refuses_any_damage(): void
    {
        [$files, $path, $serializer] = [memory_filesystem(), path('memory://a'), new FloeSerializer(self::backend())];
        $serializer->serialize(self::rows(1, 2), $files->writeTo($path));
        $good = $files->readFrom($path)->content();
        $read = static fn() => $serializer->unserialize($files->readFrom($path));

        self::assertSame([1, 2], $read()->reduceToArray('n'));
        // Caches outlive a release.
        self::assertSame('0183d94d22e9b9ae7a813f30eaf98e41', md5($good));

        for ($position = 0; $position < strlen($good); $position++) {
            foreach ([substr($good, 0, $position), substr_replace($good, ~$good[$position], $position, 1)] as $bad) {
                $files->writeTo($path)->append($bad)->close();
                self::assertFails(SerializationException::class, 'damaged', $read);
            }
        }
    }

    /** @return Closure(): RowsStorage each call gives a new object over the same place */
    private function opener(string $kind): Closure
    {
        if ($kind === 'APCu' && !(function_exists('apcu_enabled') && apcu_enabled())) {
            self::markTestSkipped('Needs APCu.');
        }

        [$directory, $files, $pool] = [
            $this->path('cache'),
            memory_filesystem(),
            $kind === 'PSR-16' ? self::pool() : null,
        ];
        $serializer = new FloeSerializer(self::backend());

        return static fn(): RowsStorage => match ($kind) {
            'disk' => filesystem_cache($directory, backend: self::backend()),
            'filesystem' => filesystem_cache(path('memory://cache'), $files, self::backend()),
            'PSR-16' => new PsrRowsStorage(new Psr16Cache($pool), $serializer, ttl: 3600),
            'APCu' => new ApcuRowsStorage($serializer, $directory),
            'memory' => new MemoryRowsStorage(),
        };
    }

    private static function pool(int $maxItems = 0): ArrayAdapter
    {
        foreach (['Psr/SimpleCache', 'Symfony/Component/Cache'] as $library) {
            $autoloader = stream_resolve_include_path("{$library}/autoload.php");

            if ($autoloader === false) {
                self::markTestSkipped("Needs {$library}.");
            }

            require_once $autoloader;
        }

        return new ArrayAdapter(maxItems: $maxItems);
    }

    private static function spillingSort(RowsStorage $storage): DataFrame
    {
        return self::numbers(300, 50)->sortBy(ref('n')->desc(), external_sort()->memoryLimit(2000)->storage($storage));
    }

    private static function stored(RowsStorage $storage, string $key): array
    {
        return array_map(static fn(Rows $rows): array => $rows->reduceToArray('n'), [...$storage->get($key)]);
    }

    private static function rows(int ...$numbers): Rows
    {
        return array_to_rows(
            array_map(static fn(int $n): array => ['n' => $n], $numbers),
            schema(int_schema('n')),
            self::backend(),
        );
    }
}
