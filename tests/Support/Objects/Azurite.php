<?php

declare(strict_types=1);

namespace Flow\Tests\Support\Objects;

final class Azurite extends Server
{
    public const ACCOUNT = 'dummyaccount';
    public const KEY = 'ZHVtbXkta2V5LW9mLXRoZS10ZXN0cw==';

    protected const PROGRAM = 'azurite/node_modules/.bin/azurite-blob';
    protected const SERVICE = 'az';

    public function variables(?Proxy $proxy = null): array
    {
        return [
            'AZURE_STORAGE_ACCOUNT_NAME' => self::ACCOUNT,
            'AZURE_STORAGE_ACCOUNT_KEY' => self::KEY,
            'AZURE_STORAGE_ENDPOINT' => 'http://127.0.0.1:' . ($proxy ?? $this)->port . '/' . self::ACCOUNT,
            'AZURE_ALLOW_HTTP' => 'true',
        ];
    }

    protected function createBucket(): string
    {
        [$account, $time] = [self::ACCOUNT, gmdate('D, d M Y H:i:s \G\M\T')];
        $request =
            'PUT'
            . str_repeat("\n", 12)
            . "x-ms-date:{$time}\nx-ms-version:2023-11-03\n/{$account}/{$account}/lake\nrestype:container";
        $signature = base64_encode(hash_hmac('sha256', $request, base64_decode(self::KEY, true), true));

        return $this->send('PUT', "/{$account}/lake?restype=container", [
            'x-ms-date' => $time,
            'x-ms-version' => '2023-11-03',
            'authorization' => "SharedKey {$account}:{$signature}",
        ])[0];
    }

    protected function start(string $program, string $directory): Daemon
    {
        return new Daemon(
            [
                $program,
                '--blobHost',
                '127.0.0.1',
                '--blobPort',
                (string) $this->port,
                '--inMemoryPersistence',
                '--disableTelemetry',
                '--skipApiVersionCheck',
                '--silent',
            ],
            ['AZURITE_ACCOUNTS' => self::ACCOUNT . ':' . self::KEY],
            $directory,
            $this->port,
        );
    }
}
