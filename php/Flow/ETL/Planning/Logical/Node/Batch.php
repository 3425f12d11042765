<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\BatchSizeTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Batch implements Node
{
    /** @param positive-int $size */
    public function __construct(
        public readonly int $size,
    ) {}

    public function details(): array
    {
        return ["Batch size: {$this->size}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new BatchSizeTransformer($input, $this->size)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $wanted;
    }
}
