<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * May leave out rows that a join further on would drop. The PHP engine leaves out none.
 *
 * @internal
 */
final class KeyFilterStep extends SchemaKeepingStep
{
    /**
     * @param non-empty-list<KeyTransfer> $filters
     * @param bool $reachesScan whether the scan may skip those rows already
     */
    public function __construct(
        Schema $schema,
        public readonly array $filters,
        public readonly bool $reachesScan,
    ) {
        parent::__construct($schema);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        yield from $batches;
    }

    public function label(): string
    {
        return 'Key filter: '
        . implode(', ', array_map(static fn(KeyTransfer $filter): string => $filter->toString(), $this->filters));
    }
}
