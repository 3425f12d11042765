<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\JsonSchema;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;

/**
 * Fetches documents with the user's PSR-18 client and PSR-17 request factory. The library does not depend on those
 * interfaces, so it goes by their methods.
 *
 * @internal
 */
final class Web
{
    public function __construct(
        private readonly ?object $client,
        private readonly ?object $requestFactory,
    ) {}

    public function get(string $url): string
    {
        if ($this->client === null || $this->requestFactory === null) {
            throw new InvalidArgumentException(
                "The JSON Schema \"{$url}\" is fetched only if you pass a PSR-18 client and a PSR-17 request_factory. Pass both, or use a local copy.",
            );
        }

        /** @var mixed $response */
        $response = self::call(
            $this->client,
            'sendRequest',
            self::call($this->requestFactory, 'createRequest', 'GET', $url),
        );
        $status = (int) self::call($response, 'getStatusCode');

        return $status === 200
            ? (string) self::call($response, 'getBody')
            : throw new RuntimeException(
                "Cannot fetch the JSON Schema \"{$url}\": the answer has status {$status}. Correct the address, or use a local copy.",
            );
    }

    private static function call(mixed $object, string $method, mixed ...$arguments): mixed
    {
        $call = [$object, $method];

        return is_callable($call)
            ? $call(...$arguments)
            : throw new InvalidArgumentException(
                get_debug_type($object)
                    . " has no method {$method}(). Pass a PSR-18 client and a PSR-17 request_factory.",
            );
    }
}
