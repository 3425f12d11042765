<?php

declare(strict_types=1);

namespace Flow\Filesystem\Bridge\AsyncAWS;

use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Mount;
use Flow\Filesystem\Objects\ObjectFilesystem;
use Flow\Filesystem\Objects\Settings;
use SensitiveParameter;

/** The settings of an S3 account, under the names that AsyncAws has for them. */
final readonly class S3Client
{
    private const NAMES = [
        'accessKeyId',
        'accessKeySecret',
        'sessionToken',
        'region',
        'endpoint',
        'roleArn',
        'roleSessionName',
        'webIdentityTokenFile',
        'containerCredentialsRelativeUri',
    ];

    /** These have no bearing here. */
    private const IGNORED = ['pathStyleEndpoint', 'sendChunkedBody', 'debug'];

    private Settings $settings;

    /**
     * @internal
     *
     * @param array<string, mixed> $configuration
     */
    public function __construct(#[SensitiveParameter] array $configuration)
    {
        $settings = [];

        foreach (array_diff(array_keys($configuration), self::IGNORED) as $name) {
            if (!in_array($name, self::NAMES, true)) {
                throw new InvalidArgumentException(
                    "An S3 client has no setting \"{$name}\" here. Choose from: " . implode(', ', self::NAMES) . '.',
                );
            }

            $own = str_replace('accessKeySecret', 'secretAccessKey', $name);
            $settings[(string) preg_replace('~[A-Z]~', '_$0', $own)] = $configuration[$name];
        }

        $this->settings = new Settings('s3', $settings);
    }

    /** @internal */
    public function filesystem(string $bucket, Options $options, string $protocol): ObjectFilesystem
    {
        return new ObjectFilesystem($this->settings, new Mount($protocol), $bucket, $options->blockSize());
    }
}
