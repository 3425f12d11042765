<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\ExpandTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/**
 * Expands columns that are all lists of one length, side by side.
 *
 * @internal
 */
final class ZipLists implements Node
{
    public function details(): array
    {
        return [];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new ExpandTransformer($input, array_keys($input->names()), areEven: true)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $input->names();
    }
}
