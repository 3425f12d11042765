<?php

declare(strict_types=1);

namespace Flow\Filesystem\Bridge\Azure;

use Flow\Azure\SDK\BlobService;
use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Mount;
use Flow\Filesystem\Objects\ObjectFilesystem;
use Flow\Filesystem\Objects\Settings;
use SensitiveParameter;

/** @internal */
final class Container
{
    /** @param BlobService|array<string, mixed> $service */
    public static function filesystem(
        #[SensitiveParameter]
        BlobService|array $service,
        Options $options,
        string $protocol,
    ): ObjectFilesystem {
        $given = is_array($service)
            ? $service
            : [
                'account_name' => $service->configuration->account,
                'container' => $service->configuration->container,
                'shared_key' => $service->authorization->key->getValue(),
            ];
        $names = array_keys(array_filter($given));
        sort($names);

        if (array_diff($names, ['url']) !== ['account_name', 'container', 'shared_key']) {
            throw new InvalidArgumentException(
                'A blob service takes account_name, container, shared_key and an optional url, but was given: '
                . implode(', ', $names)
                . '.',
            );
        }

        $settings = new Settings('az', [
            'account_name' => $given['account_name'],
            'account_key' => $given['shared_key'],
            'endpoint' => $given['url'] ?? null,
        ]);

        return new ObjectFilesystem(
            $settings,
            new Mount($protocol),
            (string) $given['container'],
            $options->blockSize(),
        );
    }
}
