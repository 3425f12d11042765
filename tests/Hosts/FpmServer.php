<?php

declare(strict_types=1);

namespace Flow\Tests\Hosts;

use Flow\Tests\Support\Php;
use RuntimeException;

/** A php-fpm with one worker, on a Unix socket in the given folder, and a FastCGI client for it. */
final class FpmServer
{
    private const BEGIN = 1;
    private const END = 3;
    private const PARAMETERS = 4;
    private const INPUT = 5;
    private const OUTPUT = 6;

    private $process;

    public function __construct(
        string $binary,
        private readonly string $folder,
    ) {
        file_put_contents("{$folder}/fpm.conf", <<<CONFIG
            [global]
            error_log = {$folder}/fpm.log
            [test]
            listen = {$folder}/fpm.sock
            pm = static
            pm.max_children = 1
            clear_env = no
            php_admin_flag[display_errors] = on
            php_admin_flag[html_errors] = off
            php_admin_flag[log_errors] = off
            php_value[memory_limit] = 32M
            CONFIG);
        $extension = Php::extension();
        $pipes = [];
        $this->process = proc_open(
            [$binary, '-F', '--allow-to-run-as-root', '-y', "{$folder}/fpm.conf", '-d', "extension={$extension}"],
            [1 => ['file', "{$folder}/fpm.log", 'a'], 2 => ['redirect', 1]],
            $pipes,
        );

        while (!str_contains(file_get_contents("{$folder}/fpm.log"), 'ready to handle connections')) {
            proc_get_status($this->process)['running']
                ? usleep(10_000)
                : throw new RuntimeException(file_get_contents("{$folder}/fpm.log"));
        }
    }

    /** The one that belongs to the running PHP, since the extension is built for one version. */
    public static function binary(): ?string
    {
        $plain = dirname(PHP_BINARY, 2) . '/sbin/php-fpm';
        $found = array_filter([$plain . PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION, $plain], is_executable(...));

        return array_shift($found);
    }

    /** The body of the response. */
    public function get(string $script, array $query): string
    {
        $parameters = '';
        $values = ['REQUEST_METHOD' => 'GET', 'SCRIPT_FILENAME' => $script, 'QUERY_STRING' => http_build_query($query)];

        foreach ($values as $name => $value) {
            $parameters .= pack('CN', strlen($name), strlen($value) | 0x8000_0000) . $name . $value;
        }

        $socket = stream_socket_client("unix://{$this->folder}/fpm.sock");
        fwrite($socket, self::record(self::BEGIN, pack('nx6', 1)) . self::record(self::PARAMETERS, $parameters));
        fwrite($socket, self::record(self::PARAMETERS, '') . self::record(self::INPUT, ''));
        $response = '';

        do {
            $header = stream_get_contents($socket, 8);
            $record = strlen($header) === 8
                ? unpack('x/Ctype/x2/nlength/Cpadding', $header)
                : throw new RuntimeException('The worker died: ' . file_get_contents("{$this->folder}/fpm.log"));
            $content = stream_get_contents($socket, $record['length'] + $record['padding']);
            $response .= $record['type'] === self::OUTPUT ? substr($content, 0, $record['length']) : '';
        } while ($record['type'] !== self::END);

        return trim(explode("\r\n\r\n", $response, 2)[1]);
    }

    public function stop(): void
    {
        proc_terminate($this->process);
        proc_close($this->process);
    }

    private static function record(int $type, string $content): string
    {
        return pack('CCnnx2', 1, $type, 1, strlen($content)) . $content;
    }
}
