<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Memory;

use Flow\ETL\Foundation\Exception\MemoryBudgetException;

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
        return $bytes <= self::left() || gc_mem_caches() > 0 && $bytes <= self::left();
    }

    public static function left(): int
    {
        $limit = ini_parse_quantity((string) ini_get('memory_limit'));

        // The limit counts whole blocks, and a large string cannot use the free space inside them.
        return $limit <= 0 ? PHP_INT_MAX : $limit - memory_get_usage(true) - self::RESERVE;
    }

    /**
     * @param int $bytes of some values; less than a block is not worth the check
     * @param int $copies how many more of them the work makes
     *
     * @throws MemoryBudgetException
     */
    public static function require(int $bytes, int $copies = 1): void
    {
        if ($bytes > (self::RESERVE >> 1) && !self::allows($bytes * $copies)) {
            throw MemoryBudgetException::pastMemoryLimit($bytes);
        }
    }

    /** At most what json_decode() allocates besides the strings: PHP's arrays are large, however little they hold. */
    public static function jsonTreeBytes(string $json): int
    {
        return ((substr_count($json, '[') + substr_count($json, '{')) * 1024) + (substr_count($json, ',') * 160);
    }
}
