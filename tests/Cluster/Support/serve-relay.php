<?php

declare(strict_types=1);

// The process of a Relay. Its arguments are its port and the server's, and it works in the current directory.

[, $port, $target] = $argv;
$tls = ['ssl' => ['local_cert' => 'server.pem', 'alpn_protocols' => 'h2']];
$listener = stream_socket_server(
    (is_file('server.pem') ? 'tls' : 'tcp') . "://127.0.0.1:{$port}",
    context: stream_context_create($tls + ['socket' => ['tcp_nodelay' => true]]),
);
[$sockets, $peers, $passed] = [[], [], []];
// A handshake that fails, or a peer that has gone, is no news here.
set_error_handler(static fn(): bool => true);

while (true) {
    [$ready, $none] = [[$listener, ...$sockets], []];
    stream_select($ready, $none, $none, null);
    $fault = (string) file_get_contents('fault');

    if ($fault === 'freeze') {
        usleep(20_000);

        continue;
    }

    foreach ($ready as $from) {
        if ($from === $listener) {
            $client = stream_socket_accept($listener);
            $server =
                $client === false || $fault === 'hang up'
                    ? false
                    : stream_socket_client("tcp://127.0.0.1:{$target}", context: stream_context_create(['socket' => [
                        'tcp_nodelay' => true,
                    ]]));

            if ($server !== false) {
                array_map(static fn($socket): int => stream_set_read_buffer($socket, 0), [$client, $server]);
                $sockets += [(int) $client => $client, (int) $server => $server];
                $peers += [(int) $client => $server, (int) $server => $client];
                $passed[(int) $server] = 0;
            }

            $client = null;

            continue;
        }

        if (!isset($peers[(int) $from])) {
            continue;
        }

        [$to, $bytes] = [$peers[(int) $from], (string) fread($from, 1 << 16)];
        $isCut = $bytes === '' || $fault === 'hang up';

        if (isset($passed[(int) $from])) {
            $passed[(int) $from] += strlen($bytes);
            file_put_contents('received', strlen($bytes) . "\n", FILE_APPEND);
            $isCut = $isCut || $fault === 'cut' && $passed[(int) $from] > 3_000_000;
            // The empty field 14 of a response, which precedes the 36 bytes of field 15, becomes one that is ignored.
            $bytes = $fault === 'hide the end' ? str_replace("\x72\x00\x7a\x24", "\x4a\x00\x7a\x24", $bytes) : $bytes;
        } else {
            file_put_contents('sent', $bytes, FILE_APPEND);
        }

        if ($isCut || fwrite($to, $bytes) === false) {
            unset($sockets[(int) $from], $sockets[(int) $to], $peers[(int) $from], $peers[(int) $to]);
            array_map(fclose(...), [$from, $to]);
        }
    }
}
