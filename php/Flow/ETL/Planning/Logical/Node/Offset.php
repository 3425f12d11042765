<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\OffsetTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Offset implements Node
{
    public function __construct(
        public readonly int $offset,
    ) {}

    public function details(): array
    {
        return ["Skip: {$this->offset}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new OffsetTransformer($input, $this->offset)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $wanted;
    }
}
