<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Memory;

/**
 * Lets a decoder refuse input that would end the script with PHP's fatal error, which nobody can catch.
 *
 * @internal
 */
final class Headroom
{
    /** PHP takes memory in blocks of 2 MiB. */
    private const RESERVE = 4 << 20;

    public static function allows(int $bytes): bool
    {
        $limit = ini_parse_quantity((string) ini_get('memory_limit'));

        // The limit counts whole blocks, and a large string cannot use the free space inside them.
        $fits = static fn(): bool => $bytes <= ($limit - memory_get_usage(true) - self::RESERVE);

        return $limit <= 0 || $fits() || gc_mem_caches() > 0 && $fits();
    }

    /** At most what json_decode() allocates besides the strings: PHP's arrays are large, however little they hold. */
    public static function jsonTreeBytes(string $json): int
    {
        return ((substr_count($json, '[') + substr_count($json, '{')) * 1024) + (substr_count($json, ',') * 160);
    }
}
