<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\Storage\Memory\Memory;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/** Reads what a Memory holds when the run is planned. */
final class MemoryExtractor implements SampledSource
{
    private ?Schema $declared = null;
    private ?ArrayExtractor $snapshot = null;

    public function __construct(
        private readonly Memory $memory,
    ) {}

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        return $this->rows()->extract($backend, $criteria);
    }

    public function isRepeatable(): bool
    {
        return true;
    }

    public function schema(): Schema
    {
        $rows = $this->rows();

        return $this->declared === null && $rows->statistics()->rows->exactly() === 0
            ? throw InferredSchemaException::emptySource('the input of from_memory()')
            : $rows->schema();
    }

    public function statistics(): Statistics
    {
        return $this->rows()->statistics();
    }

    public function withSchema(Schema $schema): static
    {
        $this->declared = $schema;

        return $this;
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = clone $this;
        $copy->snapshot = $this->rows();

        return $copy;
    }

    /** @internal */
    public function widened(): ?static
    {
        $copy = clone $this;
        $copy->snapshot = $this->rows()->widened();

        return $copy->snapshot === null ? null : $copy;
    }

    private function rows(): ArrayExtractor
    {
        $rows = $this->snapshot ?? new ArrayExtractor($this->memory->dump());

        return $this->declared === null ? $rows : $rows->withSchema($this->declared);
    }
}
