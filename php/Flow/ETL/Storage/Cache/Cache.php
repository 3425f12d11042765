<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Values\Schema;

/**
 * Where `cache()` puts rows and `from_cache()` finds them.
 *
 * @internal
 */
interface Cache
{
    public function find(string $id): ?CacheEntry;

    /** What is cached under the id stays as it is until the draft is published. */
    public function draft(string $id, Schema $schema): CacheDraft;

    public function delete(string $id): void;
}
