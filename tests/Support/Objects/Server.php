<?php

declare(strict_types=1);

namespace Flow\Tests\Support\Objects;

use Flow\Filesystem\Filesystem;
use Flow\Native\Bucket;
use PHPUnit\Framework\Assert;
use RuntimeException;

use function Flow\Filesystem\DSL\object_store_filesystem;

/** An object store with dummy keys and the bucket `lake`. It starts when a test first wants it, and serves them all. */
abstract class Server
{
    protected const PROGRAM = '';
    protected const SERVICE = '';

    /** @var array<class-string, self> */
    private static array $started = [];

    public readonly int $port;

    private Daemon $daemon;

    final private function __construct(string $program)
    {
        [$this->port, $directory] = [Daemon::freePort(), Daemon::directory()];
        $this->daemon = $this->start($program, $directory);

        // It listens a moment before it works.
        for ($deadline = time() + 60; !str_starts_with($answer = $this->createBucket(), '2'); usleep(50_000)) {
            if (time() > $deadline) {
                throw new RuntimeException("{$program} makes no bucket: {$answer}");
            }
        }
    }

    /** Skips the test if it cannot run. `make test` has the servers installed, so there their lack fails it. */
    public static function shared(): static
    {
        $program = dirname(__DIR__, 3) . '/build/' . static::PROGRAM;

        if (!class_exists(Bucket::class, false)) {
            Assert::markTestSkipped('Object stores need the extension.');
        }

        if (!is_executable($program)) {
            $lack = "{$program} is missing. Run tools/install-stores.";
            getenv('FLOW_TEST_STORES') === 'required' ? Assert::fail($lack) : Assert::markTestSkipped($lack);
        }

        return self::$started[static::class] ??= new static($program);
    }

    public function filesystem(?Proxy $proxy = null, array $settings = [], ?string $protocol = null): Filesystem
    {
        return object_store_filesystem(
            static::SERVICE,
            $settings + array_change_key_case($this->variables($proxy)),
            $protocol,
        );
    }

    /** A directory that no other test has. */
    public function place(): string
    {
        return static::SERVICE . '://lake/t' . bin2hex(random_bytes(6));
    }

    /** @return array<string, string> the environment that leads to it */
    abstract public function variables(?Proxy $proxy = null): array;

    /** @return string the status */
    abstract protected function createBucket(): string;

    /** @return array{string, string, string} the status, the body and the headers */
    protected function send(string $method, string $target, array $headers, string $body = ''): array
    {
        $headers += ['host' => "127.0.0.1:{$this->port}", 'content-length' => (string) strlen($body)];
        $lines = array_map(
            static fn(string $name, string $value): string => "{$name}: {$value}\r\n",
            array_keys($headers),
            $headers,
        );
        $socket = stream_socket_client("tcp://127.0.0.1:{$this->port}");
        fwrite($socket, "{$method} {$target} HTTP/1.0\r\n" . implode('', $lines) . "\r\n{$body}");
        [$head, $answer] = explode("\r\n\r\n", stream_get_contents($socket) . "\r\n\r\n");

        return [substr($head, 9, 3), $answer, $head];
    }

    abstract protected function start(string $program, string $directory): Daemon;
}
