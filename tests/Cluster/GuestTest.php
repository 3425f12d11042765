<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster;

use Flow\ETL\Foundation\Exception\ClusterException;
use Flow\ETL\Runtime\Spark\Client\JobProgress;
use Flow\ETL\Runtime\Spark\Client\Session;
use Flow\Native\SparkSession;
use Flow\Tests\Cluster\Support\Endings;
use Flow\Tests\Cluster\Support\Relay;
use Flow\Tests\Cluster\Support\SessionTestCase;
use LogicException;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\spark;

/** However a run ends, it leaves nothing on the cluster, and gives all of its rows or an error. */
final class GuestTest extends SessionTestCase
{
    public function test_an_abandoned_result_stops_its_job_and_the_session_goes_on(): void
    {
        $session = self::session();
        $rows = $session->query(Endings::ENDLESS, [], schema(int_schema('id')));

        self::assertSame([['id' => 0]], $rows->current()->toArray());

        unset($rows);
        self::assertHasFreeCores($session);
    }

    public function test_progress_is_reported_and_its_callback_may_stop_the_job(): void
    {
        $relay = self::relay();
        $stop = static function (JobProgress $progress): void {
            $progress->completedTasks > 0
                && throw new LogicException("{$progress->completedTasks} of {$progress->tasks}");
        };

        self::assertFails(
            LogicException::class,
            '1 of 3',
            static function () use ($relay, $stop): void {
                iterator_count(self::session($relay->address())->query(Endings::ENDLESS, [], schema(), $stop));
            },
        );
        gc_collect_cycles();
        self::assertLeftNothing($relay);
    }

    public static function endings(): iterable
    {
        yield ['exit', 'Left', 0];
        yield ['signal', '', -SIGTERM];
        yield ['handled signal', 'Stopped by the handler', 255];
        yield ['time limit', 'Maximum execution time', 255];
    }

    /** @dataProvider endings */
    #[DataProvider('endings')]
    public function test_a_script_that_ends_early_releases_its_session(string $ending, string $says, int $code): void
    {
        $relay = self::relay();
        [$output, $status] = Endings::run($ending, $relay->address());

        self::assertStringContainsString($says, $output);
        self::assertSame($code, $status['signaled'] ? -$status['termsig'] : $status['exitcode'], $output);
        self::assertLeftNothing($relay);
    }

    public function test_a_forked_child_has_sessions_of_its_own_and_leaves_the_parents_alone(): void
    {
        self::assertSame(
            'child: a run cannot go on in a forked process, 7; parent: 30000',
            Endings::run('fork', self::address())[0],
        );
    }

    public function test_a_stream_that_keeps_breaking_is_resumed(): void
    {
        $relay = self::relay();
        $relay->cause('cut');

        self::assertTrue(
            range(0, 999_999) === self::integers(self::session($relay->address()), 'SELECT id FROM range(1000000)'),
        );
        self::assertGreaterThan(1, substr_count($relay->sent(), 'PRI * HTTP/2.0'));
    }

    public static function faults(): iterable
    {
        yield ['hang up', 'was lost'];
        yield ['freeze', 'no answer within the timeout'];
        yield ['hide the end', 'without the message that says it is whole'];
    }

    /**
     * @dataProvider faults
     * @group long
     */
    #[DataProvider('faults'), Group('long')]
    public function test_a_stream_that_cannot_be_resumed_is_an_error(string $fault, string $message): void
    {
        $relay = self::relay();
        $session = self::session("{$relay->address()}/;timeout=6");

        self::assertFails(
            ClusterException::class,
            [$relay->address(), $message],
            static function () use ($session, $relay, $fault): void {
                foreach ($session->query('SELECT id FROM range(2000000)', [], schema(int_schema('id'))) as $_) {
                    $relay->cause($fault);
                }
            },
        );
    }

    /** @group long */
    #[Group('long')]
    public function test_a_result_waits_on_the_server_until_it_is_asked_for(): void
    {
        $relay = self::relay();
        $session = self::session($relay->address());
        $rows = $session->query('SELECT id FROM range(0, 8000000, 1, 8)', [], schema(int_schema('id')));
        $count = $rows->current()->count();
        // The connection still serves other statements, and this one starts after the tasks of the first.
        self::assertHasFreeCores($session);

        self::assertLessThan(8_000_000, $relay->bytesReceived());

        for ($rows->next(); $rows->valid(); $rows->next()) {
            $count += $rows->current()->count();
        }

        self::assertSame(8_000_000, $count);
        self::assertGreaterThan(64_000_000, $relay->bytesReceived());
    }

    /** A server refuses the id of a session that has been released. */
    private static function assertLeftNothing(Relay $relay): void
    {
        $session = SparkSession::open(json_encode([
            'id' => $relay->sessionId(),
            ...spark(self::address())->describe(),
        ]));
        $call = $session->configure();

        do {
            $event = $call->poll();
        } while (str_contains($event, '"waiting"'));

        self::assertStringContainsString('INVALID_HANDLE.SESSION_CLOSED', $event);
        self::assertHasFreeCores(self::session());
    }

    private static function assertHasFreeCores(Session $session): void
    {
        $deadline = time() + 60;
        $wait = static fn() => time() < $deadline || self::fail('The cores are still taken.');

        self::assertSame(1, iterator_count($session->query('SELECT id FROM range(0, 1, 1, 1)', [], schema(), $wait)));
    }
}
