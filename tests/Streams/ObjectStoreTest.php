<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\Filesystem\Exception\RuntimeException;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\ignore;
use function Flow\ETL\DSL\overwrite;

final class ObjectStoreTest extends StreamTestCase
{
    protected function setUp(): void
    {
        BucketWrapper::$objects = [];
        BucketWrapper::$refusesUploads = false;
        BucketWrapper::$breaksAfter = PHP_INT_MAX;
        stream_wrapper_register('bucket', BucketWrapper::class);
    }

    protected function tearDown(): void
    {
        stream_wrapper_unregister('bucket');
        parent::tearDown();
    }

    public function test_a_long_archive_goes_up_and_comes_down_in_every_run(): void
    {
        $text = self::longCsv(20_000);
        self::flow()
            ->read(from_csv($this->file('in.csv', $text)))
            ->write(to_csv('bucket://b/out.csv.gz'))
            ->run();
        $source = from_csv('bucket://b/out.csv.gz');

        self::assertSame(
            ['bucket://b/out.csv.gz' => md5($text)],
            array_map(static fn($bytes) => md5(gzdecode($bytes)), BucketWrapper::$objects),
        );
        self::assertSame([20_000, 20_000], [count(self::rows($source)), count(self::rows($source))]);
    }

    public function test_save_modes_hold_without_directories(): void
    {
        $loader = to_csv('bucket://b/out.csv');
        BucketWrapper::$objects['bucket://b/out.csv'] = 'old';

        self::assertFails(WriteException::class, 'exists', static fn() => self::write($loader));
        self::write($loader->saveMode(ignore()));
        self::assertSame(['old'], array_values(BucketWrapper::$objects));

        self::write($loader->saveMode(overwrite()));
        self::write($loader->saveMode(append()));
        self::assertSame([self::CSV, self::CSV], array_values(BucketWrapper::$objects));
    }

    public function test_partitions_become_keys(): void
    {
        self::write(to_csv('bucket://b/out.csv')->partitionBy('id'));

        self::assertSame(['bucket://b/id=1/out.csv', 'bucket://b/id=2/out.csv'], array_keys(BucketWrapper::$objects));
    }

    public function test_a_refused_upload_and_a_broken_download_are_errors(): void
    {
        BucketWrapper::$refusesUploads = true;
        BucketWrapper::$breaksAfter = 100_000;
        BucketWrapper::$objects['bucket://b/in.csv'] = self::longCsv(5000);

        self::assertFails(WriteException::class, 'out.csv', static fn() => self::write(to_csv('bucket://b/out.csv')));
        self::assertFails(RuntimeException::class, 'in.csv', static fn() => self::rows(from_csv('bucket://b/in.csv')));
        self::assertFails(
            RuntimeException::class,
            'none.csv',
            static fn() => self::rows(from_csv('bucket://b/none.csv')),
        );
    }
}
