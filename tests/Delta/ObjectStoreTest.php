<?php

declare(strict_types=1);

namespace Flow\Tests\Delta;

use DateInterval;
use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\Filesystem\Path;
use Flow\Tests\Support\Objects\Azurite;
use Flow\Tests\Support\Objects\Minio;
use Flow\Tests\Support\Objects\Proxy;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\Delta\delta_table;
use function Flow\ETL\Adapter\Delta\from_delta;
use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\ref;

/** @group once */
#[Group('once')]
final class ObjectStoreTest extends DeltaTestCase
{
    public function test_table_is_kept_in_each_object_store(): void
    {
        foreach ([Minio::shared(), Azurite::shared()] as $server) {
            [$table, $store] = [$server->place(), $server->filesystem()];

            foreach (range(0, 10) as $id) {
                self::write([[
                    'id' => $id,
                    'p' => ['a/b %2F é', null][$id % 2],
                ]], to_delta($table, $store)->partitionBy('p')->saveMode(append()));
            }

            $lake = delta_table($table, $store);
            self::write([['id' => 3, 'p' => 'c'], ['id' => 11, 'p' => 'c']], to_delta($table, $store)->mergeOn('id'));

            self::assertSame([3, 7], [$lake->delete(ref('id')->lessThan(3)), $lake->compact()]);
            self::assertSame(
                [0, 1],
                self::ids(from_delta($table, $store)->withTimestamp($lake->history()[12]['timestamp'])),
            );
            self::assertSame([], $lake->vacuum());
            self::assertCount(11, $lake->vacuum(new DateInterval('PT0S'), force: true));
            self::assertSame(range(3, 11), self::ids(from_delta($table, $store)));
            self::assertSame(
                [4, 6, 8, 10],
                self::ids(self::read(from_delta($table, $store))->filter(ref('p')->equals('a/b %2F é'))),
            );
            self::assertFails(
                Exception::class,
                '.parquet',
                static fn() => self::ids(from_delta($table, $store)->withVersion(0)),
            );
        }
    }

    public function test_deletion_vectors_are_read_from_a_store(): void
    {
        [$table, $store] = [Minio::shared()->place(), Minio::shared()->filesystem()];

        foreach (self::files(__DIR__ . '/tables/deletions') as $name) {
            $store
                ->writeTo(Path::from("{$table}/{$name}"))
                ->append(file_get_contents(__DIR__ . "/tables/deletions/{$name}"))
                ->close();
        }

        self::assertSame(4096, self::read(from_delta($table, $store))->filter(ref('place')->equals(3))->count());
    }

    public function test_read_asks_for_the_log_from_its_checkpoint_on_and_for_the_files_that_may_match(): void
    {
        [$table, $proxy] = [Minio::shared()->place(), new Proxy(Minio::shared())];
        array_map(
            static fn(int $id) => self::write([[
                'id' => $id,
            ]], to_delta($table, Minio::shared()->filesystem())->saveMode(append())),
            range(0, 12),
        );
        $source = from_delta($table, Minio::shared()->filesystem($proxy));
        $requests = $proxy->during(static fn() => self::assertSame(
            [5],
            self::ids(self::read($source)->filter(ref('id')->equals(5))),
        ));

        // The note of the last checkpoint, a listing, the checkpoint, two commits and one data file.
        self::assertCount(6, $requests, implode("\n", $requests));
    }

    public function test_store_that_ignores_the_condition_is_refused(): void
    {
        $proxy = (new Proxy(Minio::shared()))->fail([['~^PUT~', 'unconditional']]);
        [$table, $store] = [Minio::shared()->place(), Minio::shared()->filesystem($proxy)];

        self::assertFails(
            TableException::class,
            'ignores create-only',
            static fn() => self::write([['id' => 1]], to_delta($table, $store)),
        );
        self::assertSame([], iterator_to_array($store->list(Path::from("{$table}/**/*"))));
    }

    public function test_commit_whose_answer_is_lost_lands_once(): void
    {
        [$table, $proxy] = [Minio::shared()->place(), new Proxy(Minio::shared())];
        $store = Minio::shared()->filesystem($proxy);

        foreach (['drop', 'cut', 'reset', '503'] as $id => $fault) {
            $proxy->fail([[sprintf('~^PUT .*%020d\.json~', $id), $fault, 1]]);
            self::write([['id' => $id]], to_delta($table, $store)->saveMode(append()));

            self::assertCount(1, $proxy->requests("~!{$fault}~"));
        }

        self::assertSame([0, 1, 2, 3], self::ids(from_delta($table, $store)));
    }

    public function test_behind_a_faulty_proxy_each_run_gives_the_right_rows_or_an_error_and_no_commit_lands_twice(): void
    {
        [$table, $proxy, $direct] = [
            Minio::shared()->place(),
            new Proxy(Minio::shared()),
            Minio::shared()->filesystem(),
        ];
        self::write([['id' => 0]], to_delta($table, $direct));
        $faulty = Minio::shared()->filesystem($proxy);
        $proxy->fail(array_map(static fn(string $fault): array => ['~~', $fault, null, 0.04], [
            '503',
            'reset',
            'drop',
            'cut',
            'delay',
        ]));
        [$expected, $landed] = [[0], 1];

        for ($id = 1; $id <= 15; $id++) {
            [$operation, $after] = match ($id % 3) {
                1 => [
                    static fn() => self::write([['id' => $id]], to_delta($table, $faulty)->saveMode(append())),
                    [...$expected, $id],
                ],
                2 => [
                    static fn() => self::write([['id' => 0], ['id' => $id]], to_delta($table, $faulty)->mergeOn('id')),
                    [...$expected, $id],
                ],
                0 => [
                    static fn() => delta_table($table, $faulty)->delete(ref('id')->equals($id - 1)),
                    array_values(array_diff($expected, [$id - 1])),
                ],
            };
            $outcomes = [$after];

            try {
                $operation();
                self::assertSame($after, self::ids(from_delta($table, $faulty)));
            } catch (Exception $failure) {
                self::assertStringContainsString(basename($table), $failure->getMessage());
                $outcomes[] = $expected;
            }

            $found = self::ids(from_delta($table, $direct));
            self::assertContains($found, $outcomes);
            [$expected, $landed] = [$found, $landed + (int) ($found !== $expected)];
        }

        self::assertCount($landed, delta_table($table, $direct)->history());
        self::assertGreaterThan(8, $landed);
        self::assertNotSame([], $proxy->requests('~!~'));
    }
}
