<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Storage\FilesystemRowsStorage;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Throwable;

/**
 * A RowsStorage cannot rename, so the batches wait in a temporary file until the run has succeeded.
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
        $this->waiting = new FilesystemRowsStorage();
    }

    public function add(Rows $rows): void
    {
        $this->waiting->append($this->id, $rows);
    }

    public function publish(): void
    {
        $backend = new PhpBackend();
        // An empty batch keeps the schema of a frame without rows.
        $batches = $this->waiting->has($this->id)
            ? $this->waiting->read($this->id, $backend)
            : [Rows::empty($this->schema, $backend)];
        $this->storage->delete($this->id);

        try {
            foreach ($batches as $rows) {
                $this->storage->append($this->id, $rows);
            }
        } catch (Throwable $failure) {
            $this->storage->delete($this->id);

            throw $failure;
        }
    }
}
