<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Support;

use Flow\ETL\Foundation\Exception\ClusterException;
use Flow\ETL\Runtime\Spark\Client\Session;
use Flow\Tests\Support\Php;
use RuntimeException;

use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\spark;

/** The ways in which a script leaves a job that is still running. Each runs in a process of its own. */
final class Endings
{
    /** The first task gives a row at once. The other two then hold both cores for two minutes. */
    public const ENDLESS = "SELECT id FROM range(0, 3, 1, 3) WHERE java_method('java.lang.Thread', 'sleep', sign(id)::BIGINT * 120000) = 'null'";

    /** @return array{string, array} what it printed, and how it ended */
    public static function run(string $ending, string $address): array
    {
        $code = sprintf(
            'require %s; %s::main($argv[1], $argv[2]);',
            var_export(dirname(__DIR__, 3) . '/vendor/autoload.php', true),
            self::class,
        );
        $command = [
            ...Php::command(true, ['display_errors' => '1', 'log_errors' => '0']),
            '-r',
            $code,
            $ending,
            $address,
        ];
        $process = proc_open($command, [1 => ['pipe', 'w'], 2 => ['redirect', 1]], $pipes);
        $output = stream_get_contents($pipes[1]);

        for ($status = proc_get_status($process); $status['running']; $status = proc_get_status($process)) {
            usleep(1000);
        }

        return [$output, $status];
    }

    public static function main(string $ending, string $address): void
    {
        if ($ending === 'fork') {
            self::fork($address);

            return;
        }

        if ($ending === 'handled signal') {
            pcntl_async_signals(true);
            pcntl_signal(SIGTERM, static fn() => throw new RuntimeException('Stopped by the handler'));
        }

        $session = Session::open(spark($address), Php::backend());
        $rows = $session->query(self::ENDLESS, [], schema(int_schema('id')));
        $rows->current();

        match ($ending) {
            'exit' => exit('Left'),
            'signal', 'handled signal' => posix_kill(getmypid(), SIGTERM),
            'time limit' => self::spin(),
        };

        $rows->next();
        echo 'The job has ended';
    }

    /** In the middle of a result. */
    private static function fork(string $address): void
    {
        $query = static fn(string $sql) => Session::open(spark($address), Php::backend())->query(
            $sql,
            [],
            schema(int_schema('id')),
        );
        $rows = $query('SELECT id FROM range(30000)');
        $rows->current();
        $child = pcntl_fork();

        if ($child === 0) {
            try {
                $rows->next();
            } catch (ClusterException $refusal) {
                echo 'child: ', preg_replace('/.*: |\. Start.*/', '', $refusal->getMessage());
            }

            exit(', ' . $query('SELECT 7')->current()->values(0)['id']);
        }

        pcntl_waitpid($child, $status);
        echo '; parent: ', array_sum(array_map(count(...), [...$rows]));
    }

    private static function spin(): never
    {
        set_time_limit(1);

        while (true) {
            hrtime();
        }
    }
}
