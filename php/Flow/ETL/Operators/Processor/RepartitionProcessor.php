<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Processor;

use Flow\ETL\Kernels\Window\Layout;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Operators\SetsBatches;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Spill\KeyedLoads;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Gives one batch for each key, in order of first appearance, with its rows in input order.
 *
 * @internal
 */
final class RepartitionProcessor extends SchemaKeepingStep implements Processor, SetsBatches
{
    /** @var non-empty-list<int> the position of each key column */
    public readonly array $keys;

    /** @param non-empty-list<string> $columns */
    public function __construct(
        Schema $schema,
        private readonly array $columns,
        public readonly Budget $budget,
    ) {
        parent::__construct($schema);
        $this->keys = array_map($schema->indexOf(...), $columns);
    }

    /** @param list<string> $columns */
    public static function line(array $columns): string
    {
        return 'Partition by: ' . implode(', ', $columns);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        $loads = new KeyedLoads($this->schema, $this->keys, $this->budget);

        foreach ($loads->whole($batches, 'The rows of one repartition() key') as $rows) {
            $layout = new Layout($rows, $this->keys);

            foreach ($layout->partitions() as $first => $after) {
                yield $rows->gather(array_slice($layout->positions, $first, $after - $first))->adoptedBy($backend);
            }
        }
    }

    public function label(): string
    {
        return 'Processor: RepartitionProcessor';
    }

    public function details(): array
    {
        return [self::line($this->columns), ...$this->budget->details()];
    }
}
