<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use Flow\ETL\Foundation\Exception\WriteException;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\Formats;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\overwrite;

/** Writes to a real filesystem of 256 KiB. Mounting it takes Linux and root. */
final class FullDiskTest extends DatasetTestCase
{
    private bool $isMounted = false;

    protected function setUp(): void
    {
        $this->isMounted = self::succeeds('mount -t tmpfs -o size=256k tmpfs ' . escapeshellarg($this->path()));

        if (!$this->isMounted) {
            self::markTestSkipped('Needs the right to mount a tmpfs.');
        }
    }

    protected function tearDown(): void
    {
        // A file that a failed run left open would keep the filesystem busy.
        self::assertTrue(!$this->isMounted || self::succeeds('umount ' . escapeshellarg($this->path())));
        parent::tearDown();
    }

    public static function layouts(): iterable
    {
        return Formats::times([
            'one file' => [1, '64M'],
            'partitions' => [7, '64M'],
            'partitions that spill' => [300, '256K'],
        ]);
    }

    /** @dataProvider layouts */
    #[DataProvider('layouts')]
    public function test_full_disk_is_named_and_the_old_rows_and_the_space_remain(
        Format $format,
        int $keys,
        string $budget,
    ): void {
        $old = $keys === 1 ? 'f.ext' : 'key=0/f.ext';
        $this->plant($format, $old);
        $free = disk_free_space($this->path());
        $rows = array_map(
            static fn(int $id): array => ['id' => $id, 'key' => $id % $keys, 'text' => md5("{$id}")],
            range(1, 30_000),
        );
        $loader = $format->to($this->path('f.ext'))->saveMode(overwrite());
        $frame = data_frame(self::config()->maxMemory($budget))
            ->read(from_array($rows))
            ->write($keys === 1 ? $loader : $loader->partitionBy('key'));

        self::assertFails(
            WriteException::class,
            [$format->name($this->path('f.ext')), 'No space left on device'],
            $frame->run(...),
        );

        $this->assertTree($format, [$old]);
        self::assertSame([1], $this->ids($format, ''));
        self::assertSame($free, disk_free_space($this->path()));
    }

    private static function succeeds(string $command): bool
    {
        [$output, $status] = [[], 0];
        exec("{$command} 2>&1", $output, $status);

        return $status === 0;
    }
}
