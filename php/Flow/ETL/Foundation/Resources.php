<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Memory\ContainerLimit;
use Flow\ETL\Foundation\Memory\MemoryPool;

/**
 * How much of the machine a run may use: what was asked for, else the environment, else the defaults.
 *
 * @internal
 */
final class Resources
{
    private const MORSEL_ROWS = 16_384;

    /** Web workers share the machine, and `max_execution_time` counts every thread. */
    private const THREADS_OUTSIDE_CLI = 2;

    private const MEMORY_WITHOUT_LIMIT = 1_000_000_000;

    /** The rest of `memory_limit` is left to the script. */
    private const SHARE_OF_MEMORY_LIMIT = 0.7;

    /** The system kills a process that passes this limit, and PHP, the libraries and page tables need room too. */
    private const SHARE_OF_CONTAINER = 0.4;

    public readonly int $threads;
    public readonly int $memoryBytes;
    public readonly int $morselRows;

    /** @param ?MemoryPool $pool that of the query, once there is one */
    public function __construct(
        ?int $threads = null,
        ?int $memoryBytes = null,
        ?int $morselRows = null,
        public readonly ?MemoryPool $pool = null,
    ) {
        $this->threads = $threads ?? self::defaultThreads();
        $this->memoryBytes = $memoryBytes ?? self::defaultMemory();
        $this->morselRows = $morselRows ?? self::MORSEL_ROWS;
    }

    public function withOneThread(): self
    {
        return new self(1, $this->memoryBytes, $this->morselRows, $this->pool);
    }

    public function withNewPool(): self
    {
        return new self($this->threads, $this->memoryBytes, $this->morselRows, new MemoryPool($this->memoryBytes));
    }

    /** K, M, G and T count in thousands, with or without a B; KiB, MiB, GiB and TiB count in 1024s. */
    public static function bytes(string $size, string $setting): int
    {
        $parts = [];
        $bytes = 0.0;

        if (
            preg_match(
                '/^\s*(\d+(?:\.\d+)?)\s*(?:([KMGT])(I?))?B?\s*$/',
                strtoupper($size),
                $parts,
                PREG_UNMATCHED_AS_NULL,
            ) === 1
        ) {
            $bytes =
                floatval($parts[1]) * (($parts[3] === 'I' ? 1024 : 1000) ** ((int) strpos(' KMGT', $parts[2] ?? ' ')));
        }

        return $bytes >= 1.0 && $bytes < PHP_INT_MAX
            ? (int) $bytes
            : throw new InvalidArgumentException(
                "{$setting} must be a positive size such as 64M or 2GiB, but is \"{$size}\".",
            );
    }

    private static function defaultThreads(): int
    {
        $setting = trim((string) getenv('FLOW_THREADS'));

        if ($setting === '') {
            return PHP_SAPI === 'cli' ? 0 : self::THREADS_OUTSIDE_CLI;
        }

        return preg_match('/^\d{1,9}$/', $setting) === 1
            ? (int) $setting
            : throw new InvalidArgumentException(
                "FLOW_THREADS must be a number of threads, or 0 for all cores, but is \"{$setting}\".",
            );
    }

    private static function defaultMemory(): int
    {
        $setting = (string) getenv('FLOW_MAX_MEMORY');

        if ($setting !== '') {
            return self::bytes($setting, 'FLOW_MAX_MEMORY');
        }

        $limit = ini_parse_quantity((string) ini_get('memory_limit'));

        $budget = $limit > 0 ? (int) ($limit * self::SHARE_OF_MEMORY_LIMIT) : self::MEMORY_WITHOUT_LIMIT;

        return min($budget, (int) (ContainerLimit::bytes() * self::SHARE_OF_CONTAINER));
    }
}
