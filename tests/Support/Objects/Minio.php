<?php

declare(strict_types=1);

namespace Flow\Tests\Support\Objects;

final class Minio extends Server
{
    public const KEY = Signature::KEY;
    public const SECRET = Signature::SECRET;

    protected const PROGRAM = 'minio/bin/minio';
    protected const SERVICE = 's3';

    /**
     * A signed request, for what the library does not do.
     *
     * @return array{string, string, string} the status, the body and the headers
     */
    public function request(string $method, string $target, string $body = ''): array
    {
        $headers = ['host' => "127.0.0.1:{$this->port}", 'x-amz-content-sha256' => hash('sha256', $body)];

        return $this->send($method, $target, Signature::signed($method, $target, $headers), $body);
    }

    public function variables(?Proxy $proxy = null): array
    {
        return [
            'AWS_ACCESS_KEY_ID' => self::KEY,
            'AWS_SECRET_ACCESS_KEY' => self::SECRET,
            'AWS_REGION' => 'us-east-1',
            'AWS_ENDPOINT_URL' => 'http://127.0.0.1:' . ($proxy ?? $this)->port,
            'AWS_ALLOW_HTTP' => 'true',
        ];
    }

    protected function createBucket(): string
    {
        return $this->request('PUT', '/lake')[0];
    }

    protected function start(string $program, string $directory): Daemon
    {
        return new Daemon(
            [
                $program,
                'server',
                "{$directory}/data",
                '--address',
                "127.0.0.1:{$this->port}",
                '--certs-dir',
                "{$directory}/certs",
                '--quiet',
            ],
            [
                'MINIO_ROOT_USER' => self::KEY,
                'MINIO_ROOT_PASSWORD' => self::SECRET,
                'MINIO_UPDATE' => 'off',
                'MINIO_BROWSER' => 'off',
                'MINIO_CALLHOME_ENABLE' => 'off',
            ],
            $directory,
            $this->port,
        );
    }
}
