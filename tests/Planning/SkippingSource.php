<?php

declare(strict_types=1);

namespace Flow\Tests\Planning;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/** Claims to skip by statistics, skips nothing, and keeps the criteria that it was given. */
final class SkippingSource implements FileSource
{
    public ?Criteria $criteria = null;

    public function __construct(
        private readonly FileSource $inner,
    ) {}

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        $this->criteria = $criteria;

        return $this->inner->extract($backend, $criteria);
    }

    public function skipsFirstRows(): bool
    {
        return false;
    }

    public function skipsByStatistics(): bool
    {
        return true;
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        return $this;
    }

    public function partitionColumns(): array
    {
        return [];
    }

    public function uri(): string
    {
        return $this->inner->uri();
    }

    public function schema(): Schema
    {
        return $this->inner->schema();
    }

    public function withSchema(Schema $schema): static
    {
        return new self($this->inner->withSchema($schema));
    }

    public function statistics(): Statistics
    {
        return $this->inner->statistics();
    }

    public function isRepeatable(): bool
    {
        return true;
    }
}
