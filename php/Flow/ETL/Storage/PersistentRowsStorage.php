<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Storage\Cache\Cache;
use Flow\ETL\Storage\Cache\CacheDraft;
use Flow\ETL\Storage\Cache\CacheEntry;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\AdaptiveBackend;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;
use Throwable;

/**
 * A storage that outlives the process. Appends go to a draft, which `close()` or a read publishes as a whole, so other
 * processes never see a part of them.
 */
abstract class PersistentRowsStorage implements RowsStorage
{
    /** @var array<array-key, array{CacheDraft, Schema}> */
    private array $drafts = [];

    /** @internal */
    protected function __construct(
        private readonly Cache $entries,
        private readonly Backend $backend = new AdaptiveBackend(),
    ) {}

    /** Appending to a key that was closed copies the rows that it has. */
    final public function append(string $key, Rows $rows): void
    {
        $this->drafts[$key] ??= $this->open($key, $rows->schema());
        [$draft, $schema] = $this->drafts[$key];

        if (!$schema->isSame($rows->schema())) {
            throw SchemaMismatchException::differentSchemas($schema->toString(), $rows->schema()->toString());
        }

        try {
            if (!$rows->isEmpty()) {
                $draft->add($rows);
            }
        } catch (Throwable $failure) {
            // The draft may end in half a batch.
            unset($this->drafts[$key]);

            throw $failure;
        }
    }

    final public function close(string $key): void
    {
        $draft = $this->drafts[$key][0] ?? null;
        unset($this->drafts[$key]);
        $draft?->publish();
    }

    final public function get(string $key): Generator
    {
        yield from $this->find($key)?->batches($this->backend) ?? [];
    }

    final public function has(string $key): bool
    {
        return isset($this->drafts[$key]) || $this->entries->find($key) !== null;
    }

    final public function remove(string $key): void
    {
        unset($this->drafts[$key]);
        $this->entries->delete($key);
    }

    final public function rows(string $key): Cardinality
    {
        return Cardinality::exact($this->find($key)?->rowCount() ?? 0);
    }

    final public function schema(string $key): ?Schema
    {
        return $this->find($key)?->schema();
    }

    /** @internal One that replaces what the key holds. */
    final public function draft(string $key, Schema $schema): CacheDraft
    {
        $this->close($key);

        return $this->entries->draft($key, $schema);
    }

    /** @internal */
    final public function find(string $key): ?CacheEntry
    {
        $this->close($key);

        return $this->entries->find($key);
    }

    /** @return array{CacheDraft, Schema} */
    private function open(string $key, Schema $schema): array
    {
        $earlier = $this->entries->find($key);
        $schema = $earlier?->schema() ?? $schema;
        $draft = $this->entries->draft($key, $schema);

        foreach ($earlier?->batches($this->backend) ?? [] as $rows) {
            $draft->add($rows);
        }

        return [$draft, $schema];
    }
}
