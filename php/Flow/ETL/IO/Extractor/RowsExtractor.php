<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/** Reads batches that exist already. If their schemas differ, all are cast to the merged one. */
final class RowsExtractor implements Extractor
{
    /** @var list<Rows> */
    private readonly array $batches;

    private ?Schema $schema = null;

    public function __construct(Rows ...$rows)
    {
        $this->batches = array_values($rows);
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        $schema = $this->schema();
        $remaining = $criteria->limit ?? PHP_INT_MAX;

        foreach ($this->batches as $batch) {
            $rows = $batch->take($remaining);
            $remaining -= $rows->count();

            if ($rows->isEmpty()) {
                continue;
            }

            $signal = yield $rows->schema()->isSame($schema)
                ? $rows->adoptedBy($backend)
                : $rows->castTo($schema, $backend);

            if ($signal === Signal::STOP) {
                return;
            }
        }
    }

    public function isRepeatable(): bool
    {
        return true;
    }

    public function schema(): Schema
    {
        return $this->schema ??= $this->mergeSchemas();
    }

    public function statistics(): Statistics
    {
        return new Statistics(rows: Cardinality::exact(array_sum(array_map(count(...), $this->batches))));
    }

    public function withSchema(Schema $schema): static
    {
        $this->schema = $schema;

        return $this;
    }

    private function mergeSchemas(): Schema
    {
        $merged = ($this->batches[0] ?? throw InferredSchemaException::emptySource(
            'the input of from_rows()',
        ))->schema();

        foreach ($this->batches as $rows) {
            $merged = $merged->isSame($rows->schema()) ? $merged : $merged->merge($rows->schema());
        }

        return $merged;
    }
}
