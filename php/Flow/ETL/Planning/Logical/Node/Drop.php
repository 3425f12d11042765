<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Drop implements Node
{
    /** @param list<string> $columns */
    public function __construct(
        public readonly array $columns,
    ) {}

    public function details(): array
    {
        return ['Drops: ' . implode(', ', $this->columns)];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [Projection::drop($input, $this->columns)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $wanted;
    }
}
