<?php

declare(strict_types=1);

namespace Flow\Tests\Delta;

use DateInterval;
use Flow\ETL\Adapter\Delta\DeltaExtractor;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Tests\Support\Objects\Minio;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\Delta\delta_table;
use function Flow\ETL\Adapter\Delta\from_delta;
use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\sum;

/** @group once */
#[Group('once')]
final class ProcessesTest extends DeltaTestCase
{
    public function test_eight_racing_writers_lose_no_row_on_a_disk(): void
    {
        $this->race($this->path('t'), new NativeLocalFilesystem(), 3);
    }

    public function test_eight_racing_writers_lose_no_row_in_an_object_store(): void
    {
        $server = Minio::shared();

        $this->race($server->place(), $server->filesystem(), 1, $server->variables());
    }

    public function test_hundred_kills_at_random_moments_lose_no_row_and_show_no_half_commit(): void
    {
        if (!function_exists('pcntl_fork') || !function_exists('posix_kill')) {
            self::markTestSkipped('Needs pcntl and posix.');
        }

        [$table, $reported, $unheard] = [$this->path('t'), [], fopen('php://memory', 'w')];
        Writer::write($table, 0, 1, $unheard);

        for ($kill = 1; $kill <= 100; $kill++) {
            $reported += Writer::killed($table, 1000 * $kill, random_int(0, 100_000));

            if (($kill % 10) === 0) {
                $editions = self::editions(from_delta($table));
                self::assertSame(
                    [],
                    array_filter(
                        $reported,
                        static fn(int $edition, int $batch): bool => ($editions[$batch] ?? 0) < $edition,
                        ARRAY_FILTER_USE_BOTH,
                    ),
                );
            }
        }

        self::assertNotSame([], $reported);

        // What the dead left behind goes once it is old, and none of it is needed.
        Writer::write($table, 1, 1, $unheard);
        array_map(static fn(string $name): bool => touch("{$table}/{$name}", 1), self::files($table));
        delta_table($table)->vacuum(new DateInterval('PT0S'), force: true);
        $used = array_unique(
            self::read(from_delta($table)->withMetadataColumns())->fetch()->reduceToArray('_input_file_uri'),
        );

        self::assertEquals([1 => 2] + $editions, self::editions(from_delta($table)));
        self::assertCount(count($used), preg_grep('~^_delta_log/[^.]~', self::files($table), PREG_GREP_INVERT));
    }

    /** @return array<int, int> by batch. Each must be there once, whole and of one edition */
    private static function editions(DeltaExtractor $source): array
    {
        $groups = self::read($source)
            ->groupBy('batch', 'edition')
            ->aggregate(sum('part')->as('odd'), count_distinct('id')->as('ids'))
            ->toArray();
        $editions = array_column($groups, 'edition', 'batch');

        self::assertCount(count($groups), $editions);
        self::assertSame([[Writer::BATCH_ROWS / 2], [Writer::BATCH_ROWS]], [
            array_unique(array_column($groups, 'odd')),
            array_unique(array_column($groups, 'ids')),
        ]);

        return $editions;
    }

    /** They also race to create the table. */
    private function race(string $table, Filesystem $filesystem, int $batches, array $variables = []): void
    {
        $writers = array_map(
            static fn(int $number): Writer => new Writer($table, $number * $batches, $batches, $variables),
            range(0, 7),
        );
        array_map(static fn(Writer $writer): Writer => $writer->ready(), $writers);
        array_map(static fn(Writer $writer) => $writer->start(), $writers);
        array_map(static fn(Writer $writer): array => $writer->finish(), $writers);
        $history = delta_table($table, $filesystem)->history();
        $operations = array_count_values(array_column($history, 'operation'));

        self::assertEquals(array_fill(0, 8 * $batches, 2), self::editions(from_delta($table, $filesystem)));
        self::assertSame([8 * $batches, 8 * $batches], [$operations['WRITE'], $operations['MERGE']]);

        foreach (array_column($history, 'version') as $version) {
            self::editions(from_delta($table, $filesystem)->withVersion($version));
        }
    }
}
