<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Storage\PersistentRowsStorage;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Schema;

/**
 * A cache in a RowsStorage of the user's choice.
 *
 * @internal
 */
final class StorageCache implements Cache
{
    public function __construct(
        private readonly RowsStorage $storage,
    ) {}

    public function find(string $id): ?CacheEntry
    {
        if ($this->storage instanceof PersistentRowsStorage) {
            return $this->storage->find($id);
        }

        $schema = $this->storage->schema($id);

        return $schema === null ? null : new StorageEntry($this->storage, $id, $schema);
    }

    public function draft(string $id, Schema $schema): CacheDraft
    {
        // Ours can replace an entry in one step, which the interface cannot.
        return $this->storage instanceof PersistentRowsStorage
            ? $this->storage->draft($id, $schema)
            : new StorageDraft($this->storage, $id, $schema);
    }

    public function delete(string $id): void
    {
        $this->storage->remove($id);
    }
}
