<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Foundation\Hash\HashAlgorithm;

/** The same for the same columns and rows, in whatever order and batches the rows came. */
final class DatasetHash
{
    /**
     * @internal
     * @param array<array-key, string> $partitions by path such as `country=PL/year=2026`, in byte order
     */
    public function __construct(
        public readonly HashAlgorithm $algorithm,
        public readonly string $value,
        public readonly array $partitions,
    ) {}

    /** @return array{algorithm: string, value: string, partitions: array<array-key, string>} */
    public function normalize(): array
    {
        return ['algorithm' => $this->algorithm->value, 'value' => $this->value, 'partitions' => $this->partitions];
    }
}
