<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\BatchByTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class BatchBy implements Node
{
    /** @param positive-int $minSize */
    public function __construct(
        public readonly string $column,
        public readonly int $minSize,
    ) {}

    public function details(): array
    {
        return [];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new BatchByTransformer($input, $this->column, $this->minSize)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...$wanted, $this->column];
    }
}
