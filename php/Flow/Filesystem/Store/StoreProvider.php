<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

use Flow\Filesystem\Path;

/**
 * A filesystem that offers readers and writers more than its public methods.
 *
 * @internal
 */
interface StoreProvider
{
    /** @return array{Store, Path} the store of a path that is supported, and what the path is called there */
    public function locate(Path $path): array;
}
