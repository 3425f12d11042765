<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Storage\KeyValue\Values;
use Flow\ETL\Storage\Serializer\Serializer;
use Flow\ETL\Values\Schema;

/**
 * A cache where nothing can be renamed. Each write stores its batches under names of its own, and then a head that
 * points to them, so a reader gets the rows of one write.
 *
 * @internal
 */
final class KeyValueCache implements Cache
{
    public function __construct(
        private readonly Values $values,
        private readonly Serializer $serializer,
        private readonly string $prefix,
    ) {}

    public function find(string $id): ?CacheEntry
    {
        $entry = KeyValueEntry::stored($this->values, $this->serializer, $this->name($id));

        return $entry?->isWhole() === true ? $entry : null;
    }

    public function draft(string $id, Schema $schema): CacheDraft
    {
        return new KeyValueDraft(
            new KeyValueEntry($this->values, $this->serializer, $this->name($id), bin2hex(random_bytes(6)), $schema),
        );
    }

    public function delete(string $id): void
    {
        $entry = KeyValueEntry::stored($this->values, $this->serializer, $this->name($id));
        $this->values->delete($this->name($id));
        $entry?->deleteBatches();
    }

    /** With the default prefix, a batch's name stays within the 64 characters that every PSR-16 cache takes. */
    private function name(string $id): string
    {
        return "{$this->prefix}." . substr(hash('sha256', $id), 0, 32);
    }
}
