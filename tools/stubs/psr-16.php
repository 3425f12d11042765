<?php

// For the analyzer: the methods that the library calls of psr/simple-cache, which it only suggests.

declare(strict_types=1);

namespace Psr\SimpleCache;

interface CacheInterface
{
    public function get(string $key): mixed;

    public function has(string $key): bool;

    public function set(string $key, mixed $value, int|\DateInterval|null $ttl = null): bool;

    public function delete(string $key): bool;
}
