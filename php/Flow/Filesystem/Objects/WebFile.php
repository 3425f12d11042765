<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use Flow\Filesystem\Store\Warnings;
use Flow\Native\Bucket;
use SensitiveParameterValue;

/**
 * A file at a web address, which the engine reads by ranges.
 *
 * @internal
 */
final readonly class WebFile
{
    private function __construct(
        public Client $client,
        public StoredObject $object,
    ) {}

    /**
     * Null if PHP has to download it: the server gives no ranges, or the application has its own wrapper, options,
     * certificates or password for the web. The first request is PHP's, which shows that and keeps to `allow_url_fopen`.
     */
    public static function at(string $url): ?self
    {
        $options = stream_context_get_options(stream_context_get_default([]));
        $options += array_filter([ini_get('openssl.cafile'), ini_get('openssl.capath')]);

        if (!class_exists(Bucket::class, false) || $options !== [] || parse_url($url, PHP_URL_USER) !== null) {
            return null;
        }

        $context = stream_context_create(['http' => ['header' => 'Range: bytes=0-0']]);
        $stream = (new Warnings())->during(static fn(): mixed => fopen($url, 'rb', false, $context));
        $facts = $stream === false ? [] : stream_get_meta_data($stream);
        /** @var list<string> $lines */
        $lines = ($facts['wrapper_type'] ?? null) === 'http' ? $facts['wrapper_data'] ?? [] : [];
        // Those of the last answer, after any redirects.
        $headers = (string) preg_replace('~^.*\n(?=HTTP/)~s', '', implode("\n", $lines));
        [$size, $tag] = [[], []];

        if (preg_match('~^HTTP/\S+ 206.*\ncontent-range: *bytes 0-0/(\d+)~is', $headers, $size) !== 1) {
            return null;
        }

        // The engine's client for plain HTTP has no certificates.
        if (stripos($url, 'http:') === 0 && preg_grep('~^location: *https:~i', $lines) !== []) {
            return null;
        }

        preg_match('~\netag: *([!-}]+)~i', $headers, $tag);
        $connection = [
            'service' => 'web',
            'bucket' => $url,
            'variables' => [],
            'settings' => [],
            'asks_metadata' => false,
        ];

        return new self(
            new Client($url, new SensitiveParameterValue($connection)),
            new StoredObject((int) $size[1], tag: $tag[1] ?? null),
        );
    }
}
