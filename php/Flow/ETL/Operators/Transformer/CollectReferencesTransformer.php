<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/** @internal */
final class CollectReferencesTransformer extends SchemaKeepingStep
{
    public function __construct(
        Schema $schema,
        private readonly References $references,
    ) {
        parent::__construct($schema);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        $this->references->add(...$this->schema->names());

        foreach ($batches as $rows) {
            yield $rows;
        }
    }

    public function label(): string
    {
        return 'Transformer: CollectReferencesTransformer';
    }
}
