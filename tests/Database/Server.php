<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use RuntimeException;

/** A PostgreSQL server of this process's own. It lives in a temporary directory and listens only on a socket there. */
final class Server
{
    private const FAST_SHUTDOWN = 2;

    private const START_SECONDS = 60;

    private static ?self $running = null;

    private $process;

    private function __construct(
        public readonly string $directory,
    ) {}

    /** Debian keeps them off the PATH. */
    public static function programs(): ?string
    {
        $directories = [
            ...explode(PATH_SEPARATOR, (string) getenv('PATH')),
            ...array_reverse(glob('/usr/lib/postgresql/*/bin')),
        ];

        return array_values(array_filter($directories, static fn($path) => is_executable("{$path}/initdb")))[0] ?? null;
    }

    public static function running(): self
    {
        if (self::$running === null) {
            // A socket's path holds about 100 bytes, and another user may have to reach it, so TMPDIR will not do.
            $server = new self('/tmp/flow-postgres-' . bin2hex(random_bytes(6)));
            mkdir($server->directory, 0o700);
            register_shutdown_function($server->stop(...));
            $server->start();
            self::$running = $server;
        }

        return self::$running;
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

    private function start(): void
    {
        $data = "{$this->directory}/data";

        if (
            proc_close($this->launch(
                'initdb',
                '-D',
                $data,
                '-U',
                'flow',
                '-A',
                'trust',
                '-E',
                'UTF8',
                '--no-locale',
                '--no-sync',
            )) !== 0
        ) {
            throw $this->failure();
        }

        // An odd time zone shows that no result depends on it.
        $this->process = $this->launch(
            'postgres',
            '-D',
            $data,
            '-k',
            $this->directory,
            '-p',
            '5432',
            '--listen_addresses=',
            '--fsync=off',
            '--timezone=Asia/Kathmandu',
        );

        for ($deadline = time() + self::START_SECONDS; !$this->isReady(); usleep(20_000)) {
            if (time() > $deadline || !proc_get_status($this->process)['running']) {
                throw $this->failure();
            }
        }
    }

    private function isReady(): bool
    {
        return str_contains(file_get_contents("{$this->directory}/log"), 'ready to accept connections');
    }

    /** setpriv replaces itself with the program, so the process that this returns is the server. */
    private function launch(string $program, string ...$arguments)
    {
        $isRoot = trim(shell_exec('id -u')) === '0';

        // PostgreSQL refuses to run as root.
        if ($isRoot) {
            chown($this->directory, 'postgres');
        }

        $command = [
            ...($isRoot ? ['setpriv', '--reuid=postgres', '--regid=postgres', '--clear-groups'] : []),
            self::programs() . "/{$program}",
            ...$arguments,
        ];
        $pipes = [];

        return proc_open(
            $command,
            [['null'], ['file', "{$this->directory}/log", 'a'], ['redirect', 1]],
            $pipes,
            $this->directory,
        );
    }

    private function failure(): RuntimeException
    {
        return new RuntimeException("PostgreSQL did not start:\n" . file_get_contents("{$this->directory}/log"));
    }

    private function stop(): void
    {
        if ($this->process !== null && proc_get_status($this->process)['running']) {
            proc_terminate($this->process, self::FAST_SHUTDOWN);
            proc_close($this->process);
        }

        exec('rm -rf ' . escapeshellarg($this->directory));
    }
}
