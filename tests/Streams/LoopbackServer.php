<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

/** An HTTP server in a process of its own. It answers a path with the bytes of that file, headers and all. */
final class LoopbackServer
{
    private const CODE = <<<'PHP'
        $server = stream_socket_server('tcp://127.0.0.1:0');
        echo stream_socket_get_name($server, false), "\n";

        while ($client = stream_socket_accept($server, 120)) {
            for ($request = ''; ($line = fgets($client)) !== false && $line !== "\r\n"; $request .= $line);

            file_put_contents("{$argv[1]}/request", $request);
            fwrite($client, file_get_contents($argv[1] . parse_url(explode(' ', $request)[1], PHP_URL_PATH)));
            fclose($client);
        }
        PHP;

    public readonly string $address;

    private $process;

    public function __construct(string $directory)
    {
        $this->process = proc_open([PHP_BINARY, '-n', '-r', self::CODE, $directory], [1 => ['pipe', 'w']], $pipes);
        $this->address = trim((string) fgets($pipes[1]));
    }

    public function __destruct()
    {
        proc_terminate($this->process, 9);
        proc_close($this->process);
    }
}
