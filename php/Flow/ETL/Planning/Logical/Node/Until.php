<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Transformer\UntilTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Until implements Node
{
    public function __construct(
        public readonly ScalarFunction $condition,
    ) {}

    public function details(): array
    {
        return ['Until: ' . Expressions::print($this->condition)];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new UntilTransformer($input, $this->condition, drains: $afterWrite)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...$wanted, ...(Expressions::columns($this->condition) ?? $input->names())];
    }
}
