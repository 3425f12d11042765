<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Column\PhpBackend;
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
        $first = $this->storage->has($id) ? $this->storage->read($id, new PhpBackend())->current() : null;

        return $first === null ? null : new StorageEntry($this->storage, $id, $first->schema());
    }

    public function draft(string $id, Schema $schema): CacheDraft
    {
        return new StorageDraft($this->storage, $id, $schema);
    }

    public function delete(string $id): void
    {
        $this->storage->delete($id);
    }
}
