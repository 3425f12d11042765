<?php

declare(strict_types=1);

namespace Flow\Filesystem\Bridge\AsyncAWS\DSL;

use Flow\Filesystem\Bridge\AsyncAWS\Options;
use Flow\Filesystem\Bridge\AsyncAWS\S3Client;
use Flow\Filesystem\Objects\ObjectFilesystem;
use SensitiveParameter;

/**
 * The settings of an S3 account: `accessKeyId`, `accessKeySecret`, `region`, `endpoint` and so on.
 *
 * @param array<string, mixed> $configuration
 */
function aws_s3_client(#[SensitiveParameter] array $configuration): S3Client
{
    return new S3Client($configuration);
}

/**
 * One S3 bucket, whose paths are `aws-s3://key`. Needs the extension.
 *
 * @param S3Client|array<string, mixed> $s3Client
 */
function aws_s3_filesystem(
    string $bucket,
    #[SensitiveParameter]
    S3Client|array $s3Client,
    Options $options = new Options(),
    string $protocol = 'aws-s3',
): ObjectFilesystem {
    return (is_array($s3Client) ? new S3Client($s3Client) : $s3Client)->filesystem($bucket, $options, $protocol);
}
