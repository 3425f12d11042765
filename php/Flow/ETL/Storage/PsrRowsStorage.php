<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use DateInterval;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Storage\Cache\KeyValueCache;
use Flow\ETL\Storage\Floe\FloeSerializer;
use Flow\ETL\Storage\KeyValue\PsrValues;
use Flow\ETL\Storage\Serializer\Serializer;
use Psr\SimpleCache\CacheInterface;

/** Keeps rows in a PSR-16 cache, an item for each batch. A key that has lost any of them is missing. */
final class PsrRowsStorage extends PersistentRowsStorage
{
    /** @param int|DateInterval|null $ttl of each item, from when it is written; null for the cache's own */
    public function __construct(
        CacheInterface $cache,
        Serializer $serializer = new FloeSerializer(),
        string $prefix = 'flow.rows',
        int|DateInterval|null $ttl = null,
    ) {
        if (strpbrk($prefix, '{}()/\\@:') !== false) {
            throw new InvalidArgumentException(
                "PSR-16 allows none of {}()/\\@: in a key, but the prefix is \"{$prefix}\". Choose another.",
            );
        }

        parent::__construct(new KeyValueCache(new PsrValues($cache, $ttl), $serializer, $prefix));
    }
}
