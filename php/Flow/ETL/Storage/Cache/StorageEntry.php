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
        return $this->storage->rows($this->id)->exactly();
    }

    public function batches(Backend $backend): Generator
    {
        foreach ($this->storage->get($this->id) as $rows) {
            yield $rows->adoptedBy($backend);
        }
    }
}
