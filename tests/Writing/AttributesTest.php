<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\replace;

final class AttributesTest extends DatasetTestCase
{
    private const ROWS = [['id' => 8, 'k' => 'a'], ['id' => 9, 'k' => 'a']];

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_new_files_get_the_permissions_of_the_old(Format $format): void
    {
        $this->plant($format, 'k=a/00000.ext');
        chmod($format->name($this->path('k=a/00000.ext')), 0o640);
        $loader = $format->to($this->path('{part}.ext'))->partitionBy('k')->withMaxRowsPerFile(1);

        foreach ([[overwrite(), 2], [append(), 4], [replace(), 2]] as [$mode, $files]) {
            self::write(self::ROWS, $loader->saveMode($mode));
            clearstatcache();
            $modes = array_map(fn(string $path): int => fileperms($this->path($path)) & 0o777, $this->tree());

            self::assertSame(array_fill(0, $files, 0o640), $modes);
        }
    }

    public function test_owner_and_group_are_kept(): void
    {
        if (!function_exists('posix_geteuid') || posix_geteuid() !== 0) {
            self::markTestSkipped('Only root can give a file away.');
        }

        $path = $this->file('f.csv.gz', '');
        chown($path, 4321);
        chgrp($path, 8765);
        self::write(self::ROWS, to_csv($path)->saveMode(overwrite()));
        clearstatcache();

        self::assertSame([4321, 8765], [fileowner($path), filegroup($path)]);
    }

    public function test_staged_files_cannot_be_opened_by_mere_readers(): void
    {
        $loader = to_csv($this->path('f.csv'));
        $mask = umask(0o022);

        try {
            self::flow()
                ->read(from_array(self::ROWS))
                ->write($loader)
                ->write(self::during(static function () use ($loader): void {
                    $directory = $loader->staging()->directory();
                    clearstatcache();
                    self::assertSame(0o744, fileperms($directory) & 0o777);
                }))
                ->run();
        } finally {
            umask($mask);
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_overwrite_goes_through_a_link(Format $format): void
    {
        $this->plant($format, 'vault/real.ext');
        [$real, $link] = [$format->name($this->path('vault/real.ext')), $format->name($this->path('f.ext'))];
        chmod($real, 0o604);
        symlink($format->name('vault/real.ext'), $link);
        self::write(self::ROWS, $format->to($link)->saveMode(overwrite()));
        clearstatcache();

        self::assertSame([true, 0o604], [is_link($link), fileperms($real) & 0o777]);
        self::assertSame([8, 9], $this->ids($format, 'vault'));
        $this->assertTree($format, ['f.ext', 'vault/real.ext']);

        unlink($real);
        self::assertFails(
            WriteException::class,
            'link',
            static fn() => self::write(self::ROWS, $format->to($link)->saveMode(overwrite())),
        );
        $this->assertTree($format, ['f.ext', 'vault/']);
    }

    public function test_versions_of_a_partition_differ_in_time(): void
    {
        $times = [];

        foreach (range(1, 4) as $_) {
            self::write(self::ROWS, to_csv($this->path('f.csv'))->partitionBy('k')->saveMode(overwrite()));
            clearstatcache();
            $times[] = filemtime($this->path('k=a/f.csv'));
        }

        self::assertSame($times, array_unique($times));
    }
}
