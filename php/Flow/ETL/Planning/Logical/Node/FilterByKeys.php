<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Physical\KeyFilterStep;
use Flow\ETL\Planning\Physical\KeyTransfer;
use Flow\ETL\Values\Schema;

/**
 * Tests columns against the keys of inputs that have run before. It only saves work, since a join tests them again.
 *
 * @internal
 */
final class FilterByKeys implements Node
{
    /**
     * @param non-empty-list<KeyTransfer> $filters
     * @param bool $reachesScan whether it stands on a read that may skip those rows already
     */
    public function __construct(
        public readonly array $filters,
        public readonly bool $reachesScan,
    ) {}

    public function details(): array
    {
        return array_map(static fn(KeyTransfer $filter): string => "Key filter: {$filter->toString()}", $this->filters);
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new KeyFilterStep($input, $this->filters, $this->reachesScan)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...$wanted, ...array_column($this->filters, 'column')];
    }
}
