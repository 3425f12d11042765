<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Operators\SeesBatches;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Values\Column\Backend;
use Generator;

/**
 * Stands right after a source, for one run.
 *
 * @internal
 */
final class SourceCounter extends SchemaKeepingStep implements SeesBatches
{
    private readonly Statistics $declared;
    private int $rows = 0;

    public function __construct(
        private readonly Scan $scan,
    ) {
        parent::__construct($scan->schema);
        $this->declared = $scan->extractor->statistics();
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        foreach ($batches as $rows) {
            $this->rows += $rows->count();

            yield $rows;
        }
    }

    /** For a source that a cluster reads. */
    public function add(int $rows): void
    {
        $this->rows += $rows;
    }

    public function statistics(): SourceStatistics
    {
        return new SourceStatistics(Expressions::shortName($this->scan->extractor), $this->declared, $this->rows);
    }

    public function label(): string
    {
        return 'Transformer: SourceCounter';
    }
}
