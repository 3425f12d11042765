<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\BatchSizeTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Collect implements Node
{
    public function details(): array
    {
        return [];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new BatchSizeTransformer($input, null)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $wanted;
    }
}
