<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/** @internal */
final class StorageEntry implements CacheEntry
{
    public function __construct(
        private readonly RowsStorage $storage,
        private readonly string $id,
        private readonly Schema $schema,
    ) {}

    public function schema(): Schema
    {
        return $this->schema;
    }

    public function rowCount(): ?int
    {
        return null;
    }

    public function batches(Backend $backend): Generator
    {
        return $this->storage->read($this->id, $backend);
    }
}
