<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\KeyValue;

use DateInterval;
use Psr\SimpleCache\CacheInterface;

/** @internal */
final class PsrValues implements Values
{
    public function __construct(
        private readonly CacheInterface $cache,
        private readonly int|DateInterval|null $ttl,
    ) {}

    public function get(string $name): ?string
    {
        /** @var mixed $value */
        $value = $this->cache->get($name);

        return is_string($value) ? $value : null;
    }

    public function has(string $name): bool
    {
        return $this->cache->has($name);
    }

    public function set(string $name, string $bytes): bool
    {
        return $this->cache->set($name, $bytes, $this->ttl);
    }

    public function delete(string $name): void
    {
        $this->cache->delete($name);
    }
}
