<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Foundation\Hash\HashAlgorithm;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Runtime\Metrics\DatasetHasher;
use Flow\ETL\Values\Schema;

/** What a run's report holds beyond its row count, time and memory. Each method returns a changed copy. */
final class Analyze
{
    private bool $schema = false;
    private bool $columnStatistics = false;
    private bool $sourceStatistics = false;
    private ?HashAlgorithm $algorithm = null;

    /** @var list<string> */
    private array $partitions = [];

    public function withSchema(): self
    {
        $copy = clone $this;
        $copy->schema = true;

        return $copy;
    }

    public function withColumnStatistics(): self
    {
        $copy = clone $this;
        $copy->columnStatistics = true;

        return $copy;
    }

    public function withSourceStatistics(): self
    {
        $copy = clone $this;
        $copy->sourceStatistics = true;

        return $copy;
    }

    /** @param array<array-key, string|Reference> $partitions each combination of their values gets a hash of its own too */
    public function withDatasetHash(array $partitions = [], HashAlgorithm $algorithm = HashAlgorithm::xxh128): self
    {
        $copy = clone $this;
        $copy->algorithm = $algorithm;
        $copy->partitions = array_map(static fn(string|Reference $column): string => ColumnReference::of(
            $column,
        )->to(), array_values($partitions));

        return $copy;
    }

    public function collectSchema(): bool
    {
        return $this->schema;
    }

    public function collectColumnStatistics(): bool
    {
        return $this->columnStatistics;
    }

    public function collectSourceStatistics(): bool
    {
        return $this->sourceStatistics;
    }

    /** @internal */
    public function hasher(Schema $schema): ?DatasetHasher
    {
        return $this->algorithm === null ? null : new DatasetHasher($schema, $this->partitions, $this->algorithm);
    }
}
