<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster;

use Flow\ETL\Foundation\Exception\ClusterException;
use Flow\Tests\Cluster\Support\Relay;
use Flow\Tests\Cluster\Support\SessionTestCase;
use Flow\Tests\Cluster\Support\SparkServer;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\spark;

/**
 * A server that wants a token, and whose limits are reached in seconds and kilobytes.
 *
 * @group long
 */
#[Group('long')]
final class StrictServerTest extends SessionTestCase
{
    // @mago-expect lint:no-literal-password -- it opens only the server that the tests start
    private const TOKEN = 'open-sesame';

    private static ?SparkServer $server = null;

    public static function tearDownAfterClass(): void
    {
        self::$server = null;
    }

    protected function setUp(): void
    {
        self::requireOwnServers();
        self::$server ??= SparkServer::local([
            'spark.connect.authenticate.token' => self::TOKEN,
            'spark.connect.execute.reattachable.senderMaxStreamDuration' => '2s',
            'spark.connect.execute.manager.detachedTimeout' => '8s',
            'spark.connect.execute.manager.maintenanceInterval' => '1s',
            'spark.connect.grpc.maxInboundMessageSize' => '1000000',
            'spark.shuffle.spill.numElementsForceSpillThreshold' => '1000',
        ]);
    }

    public function test_the_token_goes_over_tls(): void
    {
        $relay = new Relay(self::$server->port, usesTls: true);
        $cluster = spark("{$relay->address()}/;ca_file={$relay->certificate()};token=" . self::TOKEN);

        self::assertSame(
            1,
            data_frame(self::config()->cluster($cluster))
                ->read(from_array([['id' => 1], ['id' => 2]]))
                ->filter(ref('id')->equals(2))
                ->count(),
        );
    }

    public function test_a_wrong_token_or_none_is_refused(): void
    {
        foreach (['', '/;token=guess'] as $token) {
            self::assertFails(
                ClusterException::class,
                [self::$server->address() . ' refused access', 'Check the token'],
                static fn() => self::session(self::$server->address() . $token),
            );
        }
    }

    public function test_a_message_of_the_server_loses_the_token(): void
    {
        $sql = "SELECT '" . self::TOKEN . "'::BIGINT";
        $failure = self::assertFails(
            \Exception::class,
            "'***'",
            static fn() => self::integers(self::session(self::url()), $sql),
        );

        self::assertStringNotContainsString(self::TOKEN, $failure->getMessage());
    }

    public function test_a_silent_job_outlasts_its_streams_and_the_timeout(): void
    {
        $sql = "SELECT length(java_method('java.lang.Thread', 'sleep', 10000L))";
        // A server that has just started may need longer than that timeout.
        self::integers(self::session(self::url()), 'SELECT 1');

        self::assertSame([4], self::integers(self::session(self::url() . ';timeout=6'), $sql));
    }

    public function test_a_reader_may_pause_for_longer_than_the_server_keeps_a_result(): void
    {
        self::integers(self::session(self::url()), 'SELECT 1');
        [$session, $next] = [self::session(self::url() . ';timeout=4'), 0];

        foreach ($session->query('SELECT id FROM range(3000000)', [], schema(int_schema('id'))) as $rows) {
            $next === 0 && sleep(16);
            self::assertSame($next, $rows->values(0)['id']);
            $next += $rows->count();
        }

        self::assertSame(3_000_000, $next);
    }

    public function test_rows_that_are_too_large_for_the_server_are_an_error(): void
    {
        $rows = self::flow()
            ->read(from_array([['text' => str_repeat('x', 2_000_000)]]))
            ->fetch();

        self::assertFails(
            ClusterException::class,
            'exceeds maximum size',
            static fn() => self::session(self::url())->createViewOfRows('large', $rows),
        );
    }

    public function test_counting_a_write_keeps_the_order_of_rows_when_sorts_spill(): void
    {
        self::flow()
            ->read(from_sequence_number('id', 1, 20_000))
            ->withColumn('key', ref('id')->mod(2))
            ->write(to_parquet($this->path('in.parquet')))
            ->run();
        data_frame(self::config()->cluster(spark(self::url())))
            ->read(from_parquet($this->path('in.parquet')))
            ->write(to_parquet($this->path('out/part.parquet'))->partitionBy('key'))
            ->run();
        $ids = self::flow()
            ->read(from_parquet($this->path('out')))
            ->fetch()
            ->reduceToArray('id');

        self::assertTrue([...range(2, 20_000, 2), ...range(1, 20_000, 2)] === $ids);
    }

    private static function url(): string
    {
        return self::$server->address() . '/;token=' . self::TOKEN;
    }
}
