<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Operators\SetsBatches;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/** @internal */
final class BatchSizeTransformer extends SchemaKeepingStep implements SetsBatches
{
    /** @param ?positive-int $size null for one batch */
    public function __construct(
        Schema $schema,
        public readonly ?int $size,
    ) {
        parent::__construct($schema);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        return Batches::ofSize($batches, $this->size ?? PHP_INT_MAX, $backend);
    }

    public function label(): string
    {
        return $this->size === null ? 'Transformer: CollectTransformer' : 'Transformer: BatchSizeTransformer';
    }
}
