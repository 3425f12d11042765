<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Operators\Transformer\CollectReferencesTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class CollectRefs implements Node
{
    public function __construct(
        private readonly References $references,
    ) {}

    public function details(): array
    {
        return [];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new CollectReferencesTransformer($input, $this->references)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $input->names();
    }
}
