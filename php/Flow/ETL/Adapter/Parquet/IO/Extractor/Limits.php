<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet\IO\Extractor;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/**
 * The most that a Parquet file may claim. The engine checks it before it allocates.
 *
 * @internal
 */
final class Limits
{
    /** @param array<string, int> $values as the engine takes them */
    public function __construct(
        public readonly array $values = [
            'page_bytes' => 1 << 30,
            'footer_bytes' => 256 << 20,
            'columns' => 32_768,
            'depth' => 64,
        ],
    ) {}

    /** @param 'page_bytes'|'footer_bytes'|'columns'|'depth' $name */
    public function with(string $name, int $limit, string $method, int $most = PHP_INT_MAX): self
    {
        if ($limit < 1 || $limit > $most) {
            $range = $most === PHP_INT_MAX ? 'at least 1' : "from 1 to {$most}";

            throw new InvalidArgumentException("The limit of {$method}() must be {$range}, but is {$limit}.");
        }

        return new self([$name => $limit] + $this->values);
    }
}
