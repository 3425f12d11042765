<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Closure;
use DateTimeImmutable;
use Flow\ETL\Runtime\Heartbeat\Schedule;
use Flow\ETL\Storage\Cache\Cache;
use Flow\ETL\Storage\Cache\DirectoryCache;
use Flow\ETL\Storage\Cache\StorageCache;
use Flow\ETL\Storage\RowsStorage;
use Flow\Filesystem\Path;
use Flow\Types\Value\Temporal;

/**
 * The settings that concern a run as a whole, apart from its resources.
 *
 * @internal
 */
final class RunOptions
{
    /** @param null|Closure(): DateTimeImmutable $clock */
    public function __construct(
        public readonly ?Analyze $analyze = null,
        private readonly ?RowsStorage $cache = null,
        private readonly string|Path|null $cacheDir = null,
        private readonly ?Closure $clock = null,
        public ?Schedule $heartbeat = null,
    ) {}

    /** @param ?RowsStorage $storage wins over what is configured */
    public function cache(?RowsStorage $storage = null): Cache
    {
        $storage ??= $this->cache;

        return $storage === null ? new DirectoryCache($this->cacheDir) : new StorageCache($storage);
    }

    public function now(): DateTimeImmutable
    {
        return $this->clock === null ? new DateTimeImmutable('now', Temporal::utc()) : ($this->clock)();
    }
}
