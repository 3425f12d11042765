<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\LimitTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Limit implements Node
{
    public function __construct(
        public readonly int $limit,
    ) {}

    /** The rows that it takes to fill a limit after an offset. */
    public static function including(int $limit, int $offset): int
    {
        return $limit + min($offset, PHP_INT_MAX - $limit);
    }

    public function details(): array
    {
        return ["Limit: {$this->limit}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new LimitTransformer($input, $this->limit, drains: $afterWrite)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $wanted;
    }
}
