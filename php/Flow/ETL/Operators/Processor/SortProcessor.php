<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Processor;

use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Operators\Sort\ExternalSort;
use Flow\ETL\Operators\Sort\SortKeys;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Sort\SortColumn;
use Generator;

/** @internal */
final class SortProcessor extends SchemaKeepingStep implements Processor
{
    /** @param list<SortColumn> $columns */
    public function __construct(
        Schema $schema,
        public readonly array $columns,
        public readonly Budget $budget,
    ) {
        parent::__construct($schema);
        SortKeys::check($schema, $columns);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        return (new ExternalSort($this->schema, $this->columns, $this->budget))->run($batches, $backend);
    }

    public function label(): string
    {
        return 'Processor: SortProcessor';
    }

    public function details(): array
    {
        return [SortKeys::line($this->columns), ...$this->budget->details()];
    }
}
