<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

/** PostgreSQL, or PgBouncer in front of it. Each starts when it is first needed. */
final class Server
{
    private const FAST_SHUTDOWN = 2;

    private const KILL = 9;

    private static ?self $running = null;

    private static ?self $pooler = null;

    private function __construct(
        public readonly string $directory,
    ) {}

    public static function running(): self
    {
        if (self::$running === null) {
            $process = new ServerProcess('postgres', 'postgres', self::FAST_SHUTDOWN);
            $initdb = ServerProcess::find('initdb');
            $process->run($initdb, '-D', 'data', '-U', 'flow', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
            // An odd time zone shows that no result depends on it.
            $process->serve(
                'ready to accept connections',
                dirname($initdb) . '/postgres',
                '-D',
                'data',
                '-k',
                $process->directory,
                '-p',
                '5432',
                '--listen_addresses=',
                '--fsync=off',
                '--timezone=Asia/Kathmandu',
            );
            self::$running = new self($process->directory);
        }

        return self::$running;
    }

    /** In transaction mode, and it takes its servers in turn, so that no session lasts by luck. */
    public static function pooler(): self
    {
        if (self::$pooler === null) {
            $postgres = self::running();
            $process = new ServerProcess('pgbouncer', 'postgres', self::KILL);
            file_put_contents("{$process->directory}/pgbouncer.ini", <<<INI
                [databases]
                postgres = {$postgres->dsn()}
                [pgbouncer]
                unix_socket_dir = {$process->directory}
                listen_port = 5432
                auth_type = any
                pool_mode = transaction
                server_round_robin = 1
                INI);
            chmod("{$process->directory}/pgbouncer.ini", 0o644);
            $process->serve('process up', ServerProcess::find('pgbouncer'), 'pgbouncer.ini');
            self::$pooler = new self($process->directory);
        }

        return self::$pooler;
    }

    public function dsn(): string
    {
        return "host={$this->directory} port=5432 user=flow dbname=postgres";
    }

    public function dbalParameters(string $driver): array
    {
        return [
            'driver' => $driver,
            'host' => $this->directory,
            'port' => 5432,
            'user' => 'flow',
            'dbname' => 'postgres',
        ];
    }
}
