<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\Tests\Support\DatasetTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\exception_if_exists;
use function Flow\ETL\DSL\ignore;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\replace;

final class S3Test extends DatasetTestCase
{
    private const ROWS = [['id' => 1, 'k' => 'a'], ['id' => 2, 'k' => 'b']];

    protected function setUp(): void
    {
        [S3Wrapper::$objects, S3Wrapper::$types, S3Wrapper::$requests, S3Wrapper::$denies] = [[], [], [], '~^$~'];
        stream_wrapper_register('s3', S3Wrapper::class);
    }

    protected function tearDown(): void
    {
        stream_wrapper_unregister('s3');
        parent::tearDown();
    }

    /** @return iterable<string, array{string}> */
    public static function policies(): iterable
    {
        return ['staged' => ['~^$~'], 'in place, where nothing can be copied' => ['~^CopyObject~']];
    }

    /** @dataProvider policies */
    #[DataProvider('policies')]
    public function test_save_modes_hold_and_no_directory_is_asked_for(string $denies): void
    {
        S3Wrapper::$denies = $denies;
        S3Wrapper::$objects['out/k=a/other.csv'] = "id\n9\n";
        $loader = to_csv('s3://lake/out/f.csv')->partitionBy('k');

        self::assertFails(WriteException::class, 'already exists', static fn() => self::write(self::ROWS, $loader));
        self::write(self::ROWS, $loader->saveMode(ignore()));
        self::assertSame([9, 2], self::stored());

        self::assertFails(
            WriteException::class,
            'removeOtherFiles()',
            static fn() => self::write(self::ROWS, $loader->saveMode(overwrite())),
        );
        self::write(self::ROWS, $loader->removeOtherFiles());
        self::write([['id' => 3, 'k' => 'a']], $loader->saveMode(append()));
        self::assertSame([1, 3, 2], self::stored());
        self::assertSame([1, 3], self::stored('out/k=a/f.csv'));

        self::write([self::ROWS[0]], $loader->saveMode(replace()));
        self::assertSame(['out/k=a/f.csv' => "id\n1\n"], S3Wrapper::$objects);
        self::assertSame(['out/k=a/f.csv' => 'text/csv'], S3Wrapper::$types);
        self::assertSame([], preg_grep('~public-read|Bucket~', S3Wrapper::$requests));
    }

    public function test_failed_upload_leaves_the_old_rows_and_nothing_else(): void
    {
        $old = ['out/k=a/f.csv' => "id\n9\n"];
        S3Wrapper::$objects = $old;
        $loader = to_csv('s3://lake/out/f.csv')->partitionBy('k');

        foreach ([
            [overwrite(), '~^PutObject .*upload-1~'],
            [append(),    '~^CopyObject|^PutObject out/k=b~'],
        ] as [$mode, $denies]) {
            S3Wrapper::$denies = $denies;

            self::assertFails(
                WriteException::class,
                's3://lake/out/f.csv',
                static fn() => self::write(self::ROWS, $loader->saveMode($mode)),
            );
            self::assertSame($old, S3Wrapper::$objects);
        }
    }

    public function test_missing_bucket_is_named_and_not_created(): void
    {
        foreach ([exception_if_exists(), overwrite(), append()] as $mode) {
            $loader = to_csv('s3://lkae/out/f.csv')->saveMode($mode);

            self::assertFails(
                WriteException::class,
                ['lkae', 'NoSuchBucket'],
                static fn() => self::write(self::ROWS, $loader),
            );
        }

        self::assertSame([], preg_grep('~Bucket~', S3Wrapper::$requests));
    }

    public function test_double_slash_is_never_written_and_ends_a_listing(): void
    {
        self::write(self::ROWS, to_csv('s3://lake/out//f.csv'));
        self::assertSame(['out/f.csv'], array_keys(S3Wrapper::$objects));
        self::assertSame([1, 2], self::stored('out//f.csv'));

        S3Wrapper::$objects['out//g.csv'] = "id\n3\n";
        self::assertFails(SourcePathException::class, 's3://lake/out//', self::stored(...));
        self::assertSame([[1, 2], [3]], [self::stored('out/*.csv'), self::stored('out//g.csv')]);
    }

    public function test_file_is_read_without_the_right_to_list(): void
    {
        S3Wrapper::$objects['in/f.csv'] = "id\n4\n";
        S3Wrapper::$denies = '~^ListObjects~';

        self::assertSame([4], self::stored('in/f.csv'));
    }

    public function test_rows_appended_during_a_rewrite_stay(): void
    {
        $to = static fn(SaveMode $mode): FileLoader => to_csv('s3://lake/out/f.csv')->saveMode($mode);
        self::write(self::ROWS, $to(append()));
        self::flow()
            ->read(from_csv('s3://lake/out'))
            ->write(self::during(static fn() => self::write([['id' => 3, 'k' => 'c']], $to(append()))))
            ->write($to(overwrite()))
            ->run();

        self::assertSame([1, 2, 3], self::stored());
        self::assertCount(2, S3Wrapper::$objects);
    }

    private static function stored(string $path = 'out'): array
    {
        return self::flow()->read(from_csv("s3://lake/{$path}"))->fetch()->reduceToArray('id');
    }
}
