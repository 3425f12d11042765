<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster;

use Closure;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\ClusterException;
use Flow\ETL\Runtime\Heartbeat\Heartbeat;
use Flow\ETL\Runtime\Heartbeat\Pulse;
use Flow\Tests\Cluster\Support\SessionTestCase;
use Flow\Tests\Cluster\Support\SparkServer;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\spark;
use function Flow\ETL\DSL\sum;

/**
 * Each test kills a part of a Spark of its own.
 *
 * @group long
 */
#[Group('long')]
final class OutageTest extends SessionTestCase
{
    private const ROWS = 2_000_000;

    protected function setUp(): void
    {
        self::requireOwnServers();
        self::flow()
            ->read(from_sequence_number('id', 1, self::ROWS))
            ->withColumn('key', ref('id')->mod(40))
            ->write(to_parquet($this->path('in/{part}.parquet'))->withMaxRowsPerFile(50_000))
            ->run();
    }

    public function test_a_worker_that_dies_in_mid_query_changes_no_row(): void
    {
        [$server, $killedAt] = [SparkServer::cluster(), null];
        // By then both workers hold shuffle files, which go with them.
        $flow = self::on($server, static function (Pulse $pulse) use ($server, &$killedAt): void {
            if ($killedAt === null && $pulse->completedTasks >= 10) {
                $server->kill('worker1');
                $killedAt = $pulse;
            }
        });
        $totals = fn(Flow $flow): array => $flow
            ->read(from_parquet($this->path('in')))
            ->groupBy('key')
            ->aggregate(sum('id'), max('id'))
            ->fetch()
            ->toArray();

        self::assertSame($totals(self::flow()), $totals($flow));
        self::assertLessThan($killedAt->totalTasks, $killedAt->completedTasks);
    }

    public function test_a_server_that_dies_during_a_read_is_an_error_and_no_short_result(): void
    {
        [$server, $count] = [SparkServer::local(), 0];
        $frame = self::on($server, static fn() => null)->read(from_parquet($this->path('in')));

        self::assertFails(
            ClusterException::class,
            "The connection to Spark at {$server->address()} was lost",
            static function () use ($frame, $server, &$count): void {
                foreach ($frame->get() as $rows) {
                    $server->kill();
                    $count += $rows->count();
                }
            },
        );
        self::assertGreaterThan(0, $count);
        self::assertLessThan(self::ROWS, $count);
    }

    public function test_a_server_that_dies_during_a_write_leaves_the_old_data_whole(): void
    {
        $write = fn(Flow $flow, int $below) => $flow
            ->read(from_parquet($this->path('in')))
            ->filter(ref('id')->lessThan($below))
            ->write(to_parquet($this->path('lake/out/part.parquet'))->partitionBy('key')->saveMode(overwrite()))
            ->run();
        $write(self::flow(), 100);
        [$server, $before] = [SparkServer::local(), $this->files()];
        $flow = self::on($server, function () use ($server): void {
            preg_grep('~/part-\d+~', $this->files()) === [] || $server->kill();
        });

        self::assertFails(
            ClusterException::class,
            "The connection to Spark at {$server->address()} was lost",
            static fn() => $write($flow, self::ROWS),
        );
        self::assertCount(40, $before);
        self::assertSame($before, $this->files());
    }

    private static function on(SparkServer $server, Closure $onBeat): Flow
    {
        $cluster = spark("{$server->address()}/;timeout=30")->withSettings([
            'spark.sql.files.maxPartitionBytes' => '4m',
            'spark.connect.progress.reportInterval' => '50ms',
        ]);
        $heartbeat = new class($onBeat) implements Heartbeat {
            public function __construct(
                private readonly Closure $onBeat,
            ) {}

            public function beat(Pulse $pulse): void
            {
                ($this->onBeat)($pulse);
            }
        };

        return data_frame(self::config()->cluster($cluster)->heartbeat($heartbeat, 0.05));
    }

    /** @return list<string> all below the lake, hidden ones too, each with its checksum */
    private function files(): array
    {
        exec('find ' . escapeshellarg($this->path('lake')) . ' -type f -exec cksum {} + 2>/dev/null | sort', $lines);

        return $lines;
    }
}
