<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Storage\Cache\DirectoryCache;
use Flow\ETL\Storage\Cache\KeyValueCache;
use Flow\ETL\Storage\Floe\FloeSerializer;
use Flow\ETL\Storage\KeyValue\FileValues;
use Flow\ETL\Values\Column\AdaptiveBackend;
use Flow\ETL\Values\Column\Backend;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Stores;

/** Keeps rows in files. On the local disk they are those that `cacheDir()` has, which only their owner can read. */
final class FilesystemRowsStorage extends PersistentRowsStorage
{
    /** @param string|Path|null $cacheDir created if missing; null for one in the temporary directory */
    public function __construct(
        private readonly Filesystem $filesystem = new NativeLocalFilesystem(),
        private readonly string|Path|null $cacheDir = null,
        Backend $backend = new AdaptiveBackend(),
    ) {
        $directory = $cacheDir === null ? $filesystem->getSystemTmpDir() : Path::from($cacheDir);
        Stores::assertSupports($filesystem, $directory);

        parent::__construct(
            $filesystem instanceof NativeLocalFilesystem && $directory->isLocal()
                ? new DirectoryCache($cacheDir)
                : new KeyValueCache(new FileValues($filesystem, $directory), new FloeSerializer($backend), 'flow.rows'),
            $backend,
        );
    }

    /**
     * For spilled rows, which must not outlive the process even if it is killed.
     *
     * @internal
     */
    public function temporary(): RowsStorage
    {
        return new TemporaryRowsStorage($this->cacheDir, $this->filesystem);
    }
}
