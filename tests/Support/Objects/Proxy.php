<?php

declare(strict_types=1);

namespace Flow\Tests\Support\Objects;

use Closure;
use PHPUnit\Framework\Assert;

/** Stands before a server on the loopback address, notes each request, and spoils those that it is told to. */
final class Proxy
{
    public readonly int $port;

    private readonly Daemon $daemon;
    private readonly string $directory;

    public function __construct(Server $server)
    {
        if (!function_exists('pcntl_fork') || !function_exists('posix_kill')) {
            Assert::markTestSkipped('The proxy needs pcntl and posix.');
        }

        [$this->port, $this->directory] = [Daemon::freePort(), Daemon::directory()];
        $this->fail([]);
        touch("{$this->directory}/requests");
        $this->daemon = new Daemon(
            [PHP_BINARY, __DIR__ . '/serve-proxy.php', (string) $this->port, (string) $server->port],
            [],
            $this->directory,
            $this->port,
        );
    }

    /**
     * The first rule that takes a request decides. One has a regular expression for a line such as
     * `GET /lake/key?query bytes=0-9`, a fault, and optionally how many times and with what chance it happens.
     *
     * | `403`, `500`, `503` | The answer, and the server sees nothing. Its text repeats the request's headers, as S3's does |
     * | `delay`             | The request goes on after up to 50 ms |
     * | `reset`, `hang`     | The server sees nothing, and the connection is closed, or stays silent |
     * | `drop`, `cut`       | The server acts, and none of its answer arrives, or its first half |
     * | `hold`              | The request goes on at release(), or once another has the fault `release` |
     * | `unconditional`     | The server does not see `If-None-Match` or `If-Match`, which Azure's signature does not allow |
     *
     * @param list<array{0: string, 1: string, 2?: ?int, 3?: float}> $rules
     */
    public function fail(array $rules): self
    {
        file_put_contents("{$this->directory}/rules", json_encode($rules), LOCK_EX);
        array_map(unlink(...), glob("{$this->directory}/released"));

        return $this;
    }

    public function release(): void
    {
        touch("{$this->directory}/released");
    }

    /** @return list<string> the lines of the requests so far that match, each with its fault after a `!` */
    public function requests(string $pattern = '~~'): array
    {
        return array_values(preg_grep($pattern, file("{$this->directory}/requests", FILE_IGNORE_NEW_LINES)));
    }

    /** @return list<string> the lines of the requests that this makes */
    public function during(Closure $action): array
    {
        $before = count($this->requests());
        $action();

        return array_slice($this->requests(), $before);
    }
}
