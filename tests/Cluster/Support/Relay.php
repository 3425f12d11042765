<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Support;

use Flow\Tests\Support\Objects\Daemon;

/** Stands between the client and Spark on the loopback address, to add TLS, to watch and to spoil. */
final class Relay
{
    public readonly int $port;

    private readonly Daemon $daemon;

    private readonly string $directory;

    public function __construct(int $serverPort, bool $usesTls = false)
    {
        [$this->port, $this->directory] = [Daemon::freePort(), Daemon::directory()];
        $usesTls && $this->certify();
        $this->daemon = new Daemon(
            [PHP_BINARY, __DIR__ . '/serve-relay.php', (string) $this->port, (string) $serverPort],
            [],
            $this->directory,
            $this->port,
        );
    }

    public function address(): string
    {
        return "sc://127.0.0.1:{$this->port}";
    }

    /** The server's certificate, which is for 127.0.0.1 and signed by itself. */
    public function certificate(): string
    {
        return "{$this->directory}/certificate.pem";
    }

    /** @param ''|'cut'|'freeze'|'hang up'|'hide the end' $fault "cut" ends each connection after 3 MB */
    public function cause(string $fault): void
    {
        file_put_contents("{$this->directory}/next", $fault);
        rename("{$this->directory}/next", "{$this->directory}/fault");
    }

    public function sent(): string
    {
        return file_get_contents("{$this->directory}/sent");
    }

    public function bytesReceived(): int
    {
        return array_sum(array_map(intval(...), file("{$this->directory}/received")));
    }

    /** That of the first session. */
    public function sessionId(): string
    {
        preg_match('/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/', $this->sent(), $found);

        return $found[0];
    }

    private function certify(): void
    {
        $config = [
            'config' => "{$this->directory}/openssl.cnf",
            'x509_extensions' => 'server',
            'digest_alg' => 'sha256',
        ];
        file_put_contents(
            $config['config'],
            "[req]\ndistinguished_name=name\n[name]\n[server]\nsubjectAltName=IP:127.0.0.1\n",
        );
        $key = openssl_pkey_new(['private_key_bits' => 2048] + $config);
        $request = openssl_csr_new(['commonName' => 'relay'], $key, $config);
        openssl_x509_export(openssl_csr_sign($request, null, $key, 1, $config, 1), $certificate);
        openssl_pkey_export($key, $secret, null, $config);
        file_put_contents($this->certificate(), $certificate);
        file_put_contents("{$this->directory}/server.pem", $certificate . $secret);
    }
}
