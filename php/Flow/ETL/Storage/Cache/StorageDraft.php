<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Storage\MemoryRowsStorage;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Storage\TemporaryRowsStorage;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Throwable;

/**
 * A RowsStorage cannot rename, so the batches wait elsewhere until the run has succeeded.
 *
 * @internal
 */
final class StorageDraft implements CacheDraft
{
    private readonly RowsStorage $waiting;

    public function __construct(
        private readonly RowsStorage $storage,
        private readonly string $id,
        private readonly Schema $schema,
    ) {
        $this->waiting = $storage instanceof MemoryRowsStorage ? new MemoryRowsStorage() : new TemporaryRowsStorage();
    }

    public function add(Rows $rows): void
    {
        $this->waiting->append($this->id, $rows);
    }

    public function publish(): void
    {
        // An empty batch keeps the schema of a frame without rows.
        $batches = $this->waiting->has($this->id)
            ? $this->waiting->get($this->id)
            : [Rows::empty($this->schema, new PhpBackend())];
        $this->storage->remove($this->id);

        try {
            foreach ($batches as $rows) {
                $this->storage->append($this->id, $rows);
            }

            $this->storage->close($this->id);
        } catch (Throwable $failure) {
            $this->storage->remove($this->id);

            throw $failure;
        }
    }
}
