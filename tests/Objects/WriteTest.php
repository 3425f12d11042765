<?php

declare(strict_types=1);

namespace Flow\Tests\Objects;

use Exception;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\Filesystem\Exception\FileExistsException;
use Flow\Filesystem\Exception\RuntimeException;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\replace;
use function Flow\Filesystem\DSL\path;

/** @group once */
#[Group('once')]
final class WriteTest extends ObjectsTestCase
{
    /** @dataProvider servers */
    #[DataProvider('servers')]
    public function test_a_large_file_goes_in_parts_and_replaces_nothing_that_it_is_to_create(string $server): void
    {
        $this->on($server);
        [$bytes, $path] = [random_bytes(9 << 20), path("{$this->root}/f.bin")];
        $this->proxy->fail([
            ['~partNumber=2|comp=block\b~',      'drop', 1],
            ['~^POST.*uploadId|comp=blocklist~', 'drop', 1],
        ]);
        $this->filesystem->create($path)->append($bytes)->close();

        self::assertCount(3, $this->proxy->requests('~partNumber|comp=block\b~'));
        self::assertFails(
            FileExistsException::class,
            'f.bin',
            $this->filesystem->create($path)->append(strrev($bytes))->close(...),
        );
        self::assertSame(md5($bytes), md5($this->content('f.bin')));
        self::assertSame([], $server === 'minio' ? $this->openUploads('f.bin') : []);
    }

    public function test_an_upload_that_fails_is_aborted(): void
    {
        $this->on();
        $this->proxy->fail([['~partNumber=2~', '403']]);
        $stream = $this->filesystem->writeTo(path("{$this->root}/f.bin"))->append(random_bytes(9 << 20));

        self::assertFails(RuntimeException::class, ['Cannot write', 'f.bin', '403'], $stream->close(...));
        self::assertCount(1, $this->proxy->requests('~^DELETE.*uploadId~'));
        self::assertSame([[], []], [$this->openUploads('f.bin'), $this->keys()]);
    }

    /** @dataProvider servers */
    #[DataProvider('servers')]
    public function test_a_put_whose_answer_is_lost_knows_its_own_object(string $server): void
    {
        $this->on($server);
        $this->proxy->fail([['~^PUT~', 'drop', 1]]);
        self::write([['id' => 1]], $this->loader()->saveMode(append()));

        self::assertCount(2, $this->proxy->requests('~^PUT~'));
        self::assertSame(['f-RUN.csv'], $this->keys());

        // The same bytes from another writer are not its own.
        $this->put('g.txt', 'same');
        $this->proxy->fail([['~^PUT~', 'drop', 1]]);

        self::assertFails(
            FileExistsException::class,
            'g.txt',
            $this->filesystem->create(path("{$this->root}/g.txt"))->append('same')->close(...),
        );
    }

    public function test_old_objects_go_only_after_all_new_ones_are_in_place(): void
    {
        $this->on();
        $loader = $this->loader()->partitionBy('k')->saveMode(replace());
        self::write($old = [['id' => 1, 'k' => 'a'], ['id' => 2, 'k' => 'b'], ['id' => 3, 'k' => 'c']], $loader);
        $new = [['id' => 4, 'k' => 'a'], ['id' => 5, 'k' => 'b'], ['id' => 6, 'k' => 'd']];

        foreach (['a', 'b', 'd'] as $partition) {
            $this->proxy->fail([["~^PUT.*k={$partition}/~", '403']]);

            self::assertFails(
                WriteException::class,
                ["k={$partition}/", '403'],
                static fn() => self::write($new, $loader),
            );
            self::assertSame($old, $this->csv()->fetch()->toArray());
            self::assertSame(['k=a/f.csv', 'k=b/f.csv', 'k=c/f.csv'], $this->keys());
        }

        $this->proxy->fail([]);
        $changes = preg_grep('~^(?:PUT|POST|DELETE)~', $this->proxy->during(static fn() => self::write($new, $loader)));
        $steps = preg_replace(
            ['~^PUT.*k=[ab]/f\.csv$~', '~^PUT.*~', '~^POST.*delete.*~'],
            ['replace', 'upload', 'remove'],
            $changes,
        );

        self::assertSame(['upload', 'upload', 'upload', 'replace', 'replace', 'remove'], array_values($steps));
        self::assertSame($new, $this->csv()->fetch()->toArray());
        self::assertSame(['k=a/f.csv', 'k=b/f.csv', 'k=d/f.csv'], $this->keys());
    }

    public function test_a_failure_while_parts_replace_each_other_loses_no_new_row(): void
    {
        $this->on();
        $loader = $this->loader('f-{part}.csv')->withMaxRowsPerFile(1)->saveMode(overwrite());
        self::write([['id' => 1], ['id' => 2]], $loader);
        $this->proxy->fail([['~^PUT.*f-00001\.csv~', '403']]);

        self::assertFails(
            WriteException::class,
            'f-00001.csv',
            static fn() => self::write([['id' => 3], ['id' => 4]], $loader),
        );
        self::assertSame([], array_diff([3, 4], $this->csv()->fetch()->reduceToArray('id')));

        $this->proxy->fail([]);
        self::write([['id' => 3], ['id' => 4]], $loader);

        self::assertSame(['f-00000.csv', 'f-00001.csv'], $this->keys());
    }

    public function test_a_rewrite_keeps_what_another_writer_has_written_meanwhile(): void
    {
        $this->on();
        $this->put('k=a/f.csv', "id\n1\n");
        $rewrite = fn(string $name): mixed => self::flow()
            ->read(from_csv($this->root, filesystem: $this->filesystem))
            ->write(self::during(fn() => $this->put($name, "id\n2\n")))
            ->write($this->loader()->partitionBy('k')->saveMode(replace()))
            ->run();

        self::assertFails(WriteException::class, 'k=a/f.csv', static fn() => $rewrite('k=a/f.csv'));
        $rewrite('k=b/f.csv');

        self::assertSame([['id' => 2, 'k' => 'a'], ['id' => 2, 'k' => 'b']], $this->csv()->fetch()->toArray());
    }

    public function test_a_write_of_many_partitions_lists_few_times_and_sets_the_content_type(): void
    {
        $this->on();
        $rows = array_map(static fn(int $id): array => ['id' => $id, 'k' => "k{$id}"], range(100, 129));
        self::write($rows, $this->loader()->partitionBy('k'));

        self::assertCount(30, $this->proxy->requests('~^PUT~'));
        self::assertLessThan(6, count($this->proxy->requests('~^(?!PUT)~')));
        self::assertStringContainsStringIgnoringCase(
            'content-type: text/csv',
            $this->server->request('HEAD', '/lake/' . basename($this->root) . '/k%3Dk100/f.csv')[2],
        );
    }

    /** @dataProvider servers */
    #[DataProvider('servers')]
    public function test_behind_a_proxy_that_delays_cuts_off_and_refuses_all_rows_arrive_once(string $server): void
    {
        $this->on($server);
        $rows = array_map(
            static fn(int $id): array => ['id' => $id, 'text' => self::noise($id, 512), 'k' => 'k' . intdiv($id, 1000)],
            range(0, 3999),
        );
        $this->proxy->fail(array_map(static fn(string $fault): array => ['~~', $fault, null, 0.07], [
            'delay',
            '503',
            '500',
            'reset',
            'drop',
            'cut',
        ]));

        foreach ([[to_parquet(...), from_parquet(...), 'f.parquet'], [to_csv(...), from_csv(...), 'f.csv.gz']] as [
            $to,
            $from,
            $name,
        ]) {
            $loader = $to("{$this->root}/{$name}/{$name}", filesystem: $this->filesystem)->partitionBy('k');
            self::write(array_slice($rows, 0, 3000), $loader->saveMode(append()));
            self::write(array_slice($rows, 1000), $loader->saveMode(overwrite()));
            self::write(array_slice($rows, 2000), $loader);

            self::assertTrue(
                $rows === self::flow()
                    ->read($from("{$this->root}/{$name}", filesystem: $this->filesystem))
                    ->fetch()
                    ->toArray(),
            );
        }

        self::assertCount(8, $this->keys());
        self::assertGreaterThan(10, count($this->proxy->requests('~!(?!delay)~')));
    }

    public function test_a_store_that_stays_down_gives_a_clear_error_after_the_attempts(): void
    {
        $this->on(settings: ['max_attempts' => 2]);
        $this->put('f.csv', "id\n1\n");

        foreach ([
            '503' => '503 Service Unavailable (SlowDown',
            'cut' => 'the request failed',
            'reset' => 'the request failed',
        ] as $fault => $reason) {
            $this->proxy->fail([['~f\.csv bytes~', (string) $fault]]);
            $fail = fn() => self::assertFails(
                Exception::class,
                ["Cannot read \"{$this->root}/f.csv\"", $reason],
                fn() => $this->csv()->count(),
            );

            self::assertCount(2, preg_grep('~bytes~', $this->proxy->during($fail)));
        }
    }

    private function loader(string $name = 'f.csv'): FileLoader
    {
        return to_csv("{$this->root}/{$name}", filesystem: $this->filesystem);
    }
}
