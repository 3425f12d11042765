<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Processor\TopNProcessor;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class TopN implements Node
{
    public function __construct(
        public readonly Sort $sort,
        public readonly int $limit,
    ) {}

    public function details(): array
    {
        return ["Top: {$this->limit}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new TopNProcessor($input, $this->sort->columns, $this->limit, clone $this->sort->budget)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $this->sort->needs($wanted, $input);
    }
}
