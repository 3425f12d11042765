<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Values\Schema;

/** What `run(analyze: ...)` returns. An optional part is null unless `analyze()` asked for it. */
final class Report
{
    /**
     * @internal
     * @param ?list<SourceStatistics> $sources
     * @param array<string, int> $declines
     */
    public function __construct(
        private readonly RunStatistics $statistics,
        private readonly ?Schema $schema,
        private readonly ?array $sources,
        private readonly ?DatasetHash $datasetHash,
        private readonly array $declines,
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

    /**
     * How many batches, or blocks of a file, each native step left to PHP. The results are the same, but come slower.
     *
     * @return array<string, int> such as `['read: CSVExtractor' => 2, 'column: total' => 1]`
     */
    public function declines(): array
    {
        return $this->declines;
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
            'declines' => $this->declines,
        ];
    }
}
