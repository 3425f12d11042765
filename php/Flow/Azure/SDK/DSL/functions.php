<?php

declare(strict_types=1);

namespace Flow\Azure\SDK\DSL;

use Flow\Azure\SDK\BlobService;
use Flow\Azure\SDK\Configuration;
use Flow\Azure\SDK\SharedKeyFactory;
use SensitiveParameter;

/** A container with its key, for `azure_filesystem()`. */
function azure_blob_service(Configuration $configuration, SharedKeyFactory $azure_authorization_factory): BlobService
{
    return new BlobService($configuration, $azure_authorization_factory);
}

/** A container of an Azure storage account. */
function azure_blob_service_config(string $account, string $container): Configuration
{
    return new Configuration($account, $container);
}

/** The key of an Azure storage account. */
function azure_shared_key_authorization_factory(string $account, #[SensitiveParameter] string $key): SharedKeyFactory
{
    return new SharedKeyFactory($account, $key);
}
