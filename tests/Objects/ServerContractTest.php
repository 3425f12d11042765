<?php

declare(strict_types=1);

namespace Flow\Tests\Objects;

use Flow\Filesystem\Filesystem;
use Flow\Tests\Filesystem\StoreContractTest;
use Flow\Tests\Support\Objects\Azurite;
use Flow\Tests\Support\Objects\Minio;
use PHPUnit\Framework\Attributes\Group;

use function Flow\Filesystem\Bridge\Azure\DSL\azure_filesystem;

/**
 * The contract on real servers: one with the bucket in its paths, and one without.
 *
 * @group once
 */
#[Group('once')]
final class ServerContractTest extends StoreContractTest
{
    protected const STORES = ['minio', 'azurite'];

    protected function on(string $store): Filesystem
    {
        if ($store === 'minio') {
            $this->root = Minio::shared()->place();

            return $this->filesystem = Minio::shared()->filesystem();
        }

        $this->root = 'azure-blob://' . basename(Azurite::shared()->place());

        return $this->filesystem = azure_filesystem([
            'account_name' => Azurite::ACCOUNT,
            'container' => 'lake',
            'shared_key' => Azurite::KEY,
            'url' => Azurite::shared()->variables()['AZURE_STORAGE_ENDPOINT'],
        ]);
    }
}
