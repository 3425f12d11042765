<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Support;

use Flow\Tests\Support\Objects\Daemon;
use RuntimeException;

/** A Spark from the pyspark in FLOW_TEST_SPARK_VENV, on free loopback ports. It ends with this object or this process. */
final class SparkServer
{
    private const SETTINGS = [
        'spark.connect.grpc.binding.address' => '127.0.0.1',
        'spark.ui.enabled' => 'false',
        'spark.sql.shuffle.partitions' => '2',
        'spark.driver.memory' => '1g',
        'spark.executor.memory' => '1g',
    ];

    public readonly int $port;

    /** @var array<string, array{Daemon, string}> with their directories, by role */
    private array $daemons = [];

    private function __construct()
    {
        $this->port = Daemon::freePort();
    }

    public function __destruct()
    {
        // The last to start is the first to go.
        while ($this->daemons !== []) {
            array_pop($this->daemons);
        }
    }

    /** @param array<string, string> $settings */
    public static function local(array $settings = []): self
    {
        return (new self())->serve('local[2]', $settings);
    }

    /** A master, two workers of one core each, and the Connect server. */
    public static function cluster(): self
    {
        [$self, $port] = [new self(), Daemon::freePort()];
        $master = "spark://127.0.0.1:{$port}";
        $self->startNode('master', 'master.Master', $port, []);

        foreach (['worker1', 'worker2'] as $role) {
            $self->startNode($role, 'worker.Worker', Daemon::freePort(), [
                ...['--cores', '1', '--memory', '1g', '--work-dir', 'work'],
                $master,
            ]);
        }

        // A job that starts before both executors are there would run on one.
        return $self->serve($master, [
            'spark.cores.max' => '2',
            'spark.scheduler.minRegisteredResourcesRatio' => '1',
            'spark.scheduler.maxRegisteredResourcesWaitingTime' => '120s',
        ]);
    }

    public static function home(): ?string
    {
        $venv = (string) getenv('FLOW_TEST_SPARK_VENV');
        $found = $venv === '' ? [] : glob("{$venv}/lib/python*/site-packages/pyspark");

        return $found === [] ? null : realpath($found[0]);
    }

    public function address(): string
    {
        return "sc://127.0.0.1:{$this->port}";
    }

    /** As a machine that loses power. A worker takes its executor along. With no role, all go. */
    public function kill(?string $role = null): void
    {
        foreach ($role === null ? array_reverse(array_keys($this->daemons)) : [$role] as $each) {
            $pid = (int) file_get_contents("{$this->daemons[$each][1]}/pid");

            // To kill(), 0 means this whole process group.
            if ($pid === 0) {
                throw new RuntimeException("Spark's {$each} left no process id.");
            }

            // Stopped first, or a worker would start another executor.
            posix_kill($pid, SIGSTOP);

            foreach (array_filter(explode("\n", (string) shell_exec("pgrep -P {$pid}"))) as $child) {
                posix_kill((int) $child, SIGKILL);
            }

            unset($this->daemons[$each]);
        }
    }

    /** @param array<string, string> $settings */
    private function serve(string $master, array $settings): self
    {
        $arguments = ['--class', 'org.apache.spark.sql.connect.service.SparkConnectServer', '--master', $master];
        $settings += self::SETTINGS + ['spark.connect.grpc.binding.port' => (string) $this->port];

        foreach ($settings as $name => $value) {
            array_push($arguments, '--conf', "{$name}={$value}");
        }

        $this->start('server', 'spark-submit', $arguments, [], $this->port);

        return $this;
    }

    /** @param list<string> $arguments */
    private function startNode(string $role, string $class, int $port, array $arguments): void
    {
        $ports = ['--host', '127.0.0.1', '--port', (string) $port, '--webui-port', (string) Daemon::freePort()];
        $variables = ['SPARK_DAEMON_MEMORY' => '256m', 'SPARK_MASTER_OPTS' => '-Dspark.master.rest.enabled=false'];

        $this->start(
            $role,
            'spark-class',
            ["org.apache.spark.deploy.{$class}", ...$ports, ...$arguments],
            $variables,
            $port,
        );
    }

    /**
     * @param list<string> $arguments
     * @param array<string, string> $variables
     */
    private function start(string $role, string $program, array $arguments, array $variables, int $port): void
    {
        $home = self::home() ?? throw new RuntimeException(
            'Set FLOW_TEST_SPARK_VENV to what tools/install-spark made.',
        );
        $directory = Daemon::directory();
        $variables += array_filter([
            'SPARK_HOME' => $home,
            'SPARK_LOCAL_IP' => '127.0.0.1',
            'SPARK_LOCAL_HOSTNAME' => '127.0.0.1',
            'SPARK_LOCAL_DIRS' => $directory,
            'JAVA_HOME' => getenv('JAVA_HOME'),
            // Java names files in the locale's encoding.
            'LC_ALL' => 'C.UTF-8',
        ]);
        $command = ['sh', '-c', 'echo $$ >pid; exec "$@"', 'sh', "{$home}/bin/{$program}", ...$arguments];

        $this->daemons[$role] = [new Daemon($command, $variables, $directory, $port, seconds: 240), $directory];
    }
}
