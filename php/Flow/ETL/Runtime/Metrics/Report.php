<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Values\Schema;

/** What `run(analyze: ...)` returns. A part is null unless `analyze()` asked for it. */
final class Report
{
    /**
     * @internal
     * @param ?list<SourceStatistics> $sources
     */
    public function __construct(
        private readonly RunStatistics $statistics,
        private readonly ?Schema $schema,
        private readonly ?array $sources,
        private readonly ?DatasetHash $datasetHash,
    ) {}

    public function statistics(): RunStatistics
    {
        return $this->statistics;
    }

    public function schema(): ?Schema
    {
        return $this->schema;
    }

    /** @return ?list<SourceStatistics> the frame's own source, then those of its joins */
    public function sources(): ?array
    {
        return $this->sources;
    }

    public function datasetHash(): ?DatasetHash
    {
        return $this->datasetHash;
    }

    /** @return array<string, mixed> scalars and arrays only */
    public function normalize(): array
    {
        return [
            'statistics' => $this->statistics->normalize(),
            'schema' => $this->schema?->normalize(),
            'sources' => $this->sources === null
                ? null
                : array_map(static fn(SourceStatistics $source): array => $source->normalize(), $this->sources),
            'dataset_hash' => $this->datasetHash?->normalize(),
        ];
    }
}
