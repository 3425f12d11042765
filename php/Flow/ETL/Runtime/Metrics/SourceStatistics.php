<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\IO\Extractor\Statistics;

final class SourceStatistics
{
    /**
     * @internal
     * @param string $extractor its class, without the namespace
     * @param Statistics $declared what it knew of itself before it was read
     * @param int $rows those that it gave, so without any that were skipped for a filter, an offset or a limit
     */
    public function __construct(
        public readonly string $extractor,
        public readonly Statistics $declared,
        public readonly int $rows,
    ) {}

    /** @return array<string, mixed> */
    public function normalize(): array
    {
        return [
            'extractor' => $this->extractor,
            'declared_rows' => $this->declared->rows->toString(),
            'declared_size' => $this->declared->size->toString('B'),
            'rows' => $this->rows,
        ];
    }
}
