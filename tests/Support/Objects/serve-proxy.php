<?php

declare(strict_types=1);

// The process behind Proxy: serve-proxy.php PORT SERVER_PORT, in its directory. A child serves each request.

namespace Flow\Tests\Support\Objects;

function fault(string $line, int $number): ?string
{
    $file = fopen('rules', 'r+');
    flock($file, LOCK_EX);
    [$rules, $fault] = [json_decode(stream_get_contents($file), true), null];
    mt_srand($number);

    foreach ($rules as $place => $rule) {
        if (
            ($rule[2] ?? 1) > 0
            && preg_match($rule[0], $line) === 1
            && (mt_rand() / mt_getrandmax()) <= ($rule[3] ?? 1)
        ) {
            [$fault, $rules[$place][2]] = [$rule[1], isset($rule[2]) ? $rule[2] - 1 : null];

            break;
        }
    }

    ftruncate($file, 0);
    rewind($file);
    fwrite($file, json_encode($rules));
    file_put_contents('requests', $line . ($fault === null ? '' : " !{$fault}") . "\n", FILE_APPEND);
    fclose($file);

    return $fault;
}

function serve(mixed $client, int $port, int $number): void
{
    $head = stream_get_line($client, 1 << 20, "\r\n\r\n");

    if ($head === false) {
        return;
    }

    [$length, $range] = [[], []];
    preg_match('~^content-length: *(\d+)~mi', $head, $length);
    preg_match('~^range: *(\S+)~mi', $head, $range);
    $body = stream_get_contents($client, (int) ($length[1] ?? 0));
    $fault = fault(rtrim(rawurldecode(strstr($head, ' HTTP/', true)) . ' ' . ($range[1] ?? '')), $number);

    if (is_numeric($fault)) {
        $code = ['403' => 'AccessDenied', '500' => 'InternalError'][$fault] ?? 'SlowDown';
        $text = "<Error><Code>{$code}</Code><Message>Not now.</Message><Request>{$head}</Request></Error>";
        fwrite(
            $client,
            "HTTP/1.1 {$fault} No\r\nconnection: close\r\ncontent-length: "
            . strlen($text)
            . "\r\n\r\n"
            . (str_starts_with($head, 'HEAD') ? '' : $text),
        );

        return;
    }

    while ($fault === 'hang' && !feof($client)) {
        fread($client, 1);
    }

    if ($fault === 'reset' || $fault === 'hang' || strlen($body) < (int) ($length[1] ?? 0)) {
        return;
    }

    if ($fault === 'release') {
        touch('released');
    }

    while ($fault === 'hold' && !file_exists('released') && file_exists('rules')) {
        usleep(2000);
        clearstatcache();
    }

    usleep($fault === 'delay' ? mt_rand(1000, 50_000) : 0);
    $server = stream_socket_client("tcp://127.0.0.1:{$port}");
    $head = $fault === 'unconditional' ? unconditional($head) : $head;
    fwrite($server, "{$head}\r\nconnection: close\r\n\r\n{$body}");
    $answer = stream_get_contents($server);
    // The cut falls in the body, if there is one.
    $half = intdiv(strlen($answer) + (int) strpos($answer, "\r\n\r\n"), 2);
    fwrite($client, substr($answer, 0, ['drop' => 0, 'cut' => $half][$fault ?? ''] ?? null));
}

/** The conditions are among what S3's signature covers, so the request is signed again. */
function unconditional(string $head): string
{
    require_once __DIR__ . '/Signature.php';

    $lines = explode("\r\n", $head);
    [$method, $target] = explode(' ', $first = array_shift($lines));
    $headers = array_column(array_map(static fn(string $line): array => explode(': ', $line, 2), $lines), 1, 0);
    $headers = Signature::signed(
        $method,
        $target,
        array_diff_key($headers, array_flip(['if-none-match', 'if-match', 'authorization'])),
    );

    return implode("\r\n", [
        $first,
        ...array_map(
            static fn(string $name, string $value): string => "{$name}: {$value}",
            array_keys($headers),
            $headers,
        ),
    ]);
}

// A client may go at any moment.
error_reporting(0);
pcntl_signal(SIGCHLD, SIG_IGN);
$listener = stream_socket_server("tcp://127.0.0.1:{$argv[1]}", context: stream_context_create(['socket' => [
    'backlog' => 1024,
]]));

for ($number = 0; true; $number++) {
    $client = stream_socket_accept($listener, 3600);

    if ($client !== false && pcntl_fork() === 0) {
        fclose($listener);
        serve($client, (int) $argv[2], $number);
        fclose($client);
        // Shutting PHP down takes longer than the request.
        posix_kill(getmypid(), SIGKILL);
    }

    $client = null;
}
