<?php

declare(strict_types=1);

namespace Flow\Tests\Support\Objects;

use RuntimeException;

/** A server on the loopback address. It ends with this object or this process, however that ends. */
final class Daemon
{
    private $lifeline;
    private readonly int $owner;
    private $process;

    /**
     * @param list<string> $command
     * @param string $directory its own, which goes with it
     */
    public function __construct(array $command, array $variables, string $directory, int $port, int $seconds = 60)
    {
        $script = 'trap "" INT; "$@" </dev/null & read -r _; kill -9 $!; wait $!; rm -rf "$0"';
        $log = ['file', "{$directory}/log", 'a'];
        $pipes = [];
        $this->process = proc_open(
            ['sh', '-c', $script, $directory, ...$command],
            [['pipe', 'r'], $log, $log],
            $pipes,
            $directory,
            $variables + ['PATH' => getenv('PATH'), 'HOME' => $directory],
        );
        [$this->lifeline, $this->owner] = [$pipes[0], getmypid()];

        for ($deadline = time() + $seconds; !self::answers($port); usleep(20_000)) {
            if (time() > $deadline) {
                throw new RuntimeException("{$command[0]} did not start: " . file_get_contents("{$directory}/log"));
            }
        }
    }

    public function __destruct()
    {
        if (getmypid() === $this->owner) {
            fwrite($this->lifeline, "\n");
            proc_close($this->process);
        }
    }

    public static function directory(): string
    {
        mkdir($directory = sys_get_temp_dir() . '/flow-server-' . bin2hex(random_bytes(6)));

        return $directory;
    }

    public static function freePort(): int
    {
        return (int) explode(':', stream_socket_get_name(stream_socket_server('tcp://127.0.0.1:0'), false))[1];
    }

    private static function answers(int $port): bool
    {
        set_error_handler(static fn(): bool => true);

        try {
            return stream_socket_client("tcp://127.0.0.1:{$port}") !== false;
        } finally {
            restore_error_handler();
        }
    }
}
