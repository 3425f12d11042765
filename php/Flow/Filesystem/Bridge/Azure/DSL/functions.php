<?php

declare(strict_types=1);

namespace Flow\Filesystem\Bridge\Azure\DSL;

use Flow\Azure\SDK\BlobService;
use Flow\Filesystem\Bridge\Azure\Container;
use Flow\Filesystem\Bridge\Azure\Options;
use Flow\Filesystem\Objects\ObjectFilesystem;
use SensitiveParameter;

/**
 * One container of Azure Blob Storage, whose paths are `azure-blob://name`. Needs the extension.
 *
 * @param BlobService|array<string, mixed> $blob_service `account_name`, `container`, `shared_key` and an optional `url`
 */
function azure_filesystem(
    #[SensitiveParameter]
    BlobService|array $blob_service,
    Options $options = new Options(),
    string $protocol = 'azure-blob',
): ObjectFilesystem {
    return Container::filesystem($blob_service, $options, $protocol);
}

/** Its `withBlockSize()` sets the size of an upload's parts. */
function azure_filesystem_options(): Options
{
    return new Options();
}
