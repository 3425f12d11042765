<?php

declare(strict_types=1);

namespace Flow\Tests\Support\Objects;

/** Signs a request to the tests' MinIO. */
final class Signature
{
    public const KEY = 'dummy-key';
    // @mago-expect lint:no-literal-password -- it opens only the server that the tests start
    public const SECRET = 'dummy-secret-of-the-tests';

    /**
     * @param string $target its query has no characters that need escaping
     * @param array<string, string> $headers in lower case, with the host
     *
     * @return array<string, string>
     */
    public static function signed(string $method, string $target, array $headers): array
    {
        $headers += ['x-amz-content-sha256' => hash('sha256', ''), 'x-amz-date' => gmdate('Ymd\THis\Z')];
        ksort($headers);
        [$path, $query] = explode('?', "{$target}?");
        $parameters = array_map(static fn(string $pair): string => str_contains($pair, '=')
            ? $pair
            : "{$pair}=", array_filter(explode('&', $query)));
        sort($parameters);
        $lines = array_map(
            static fn(string $name, string $value): string => "{$name}:{$value}\n",
            array_keys($headers),
            $headers,
        );
        [$names, $scope] = [
            implode(';', array_keys($headers)),
            substr($headers['x-amz-date'], 0, 8) . '/us-east-1/s3/aws4_request',
        ];
        $request = implode("\n", [
            $method,
            $path,
            implode('&', $parameters),
            implode('', $lines),
            $names,
            $headers['x-amz-content-sha256'],
        ]);
        $key = array_reduce(
            explode('/', $scope),
            static fn(string $key, string $part): string => hash_hmac('sha256', $part, $key, true),
            'AWS4' . self::SECRET,
        );
        $signature = hash_hmac(
            'sha256',
            "AWS4-HMAC-SHA256\n{$headers['x-amz-date']}\n{$scope}\n" . hash('sha256', $request),
            $key,
        );

        return $headers
        + [
            'authorization' =>
                'AWS4-HMAC-SHA256 Credential='
                    . self::KEY
                    . "/{$scope}, SignedHeaders={$names}, Signature={$signature}",
        ];
    }
}
