<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\AddRowIndexTransformer;
use Flow\ETL\Operators\Transformer\RowIndexStep;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/**
 * Numbers the rows, so that their order can be restored after windows, or after a join that hashes them.
 *
 * @internal
 */
final class NumberRows implements Node
{
    public function __construct(
        public readonly string $column,
    ) {}

    public function details(): array
    {
        return ["Column: {$this->column}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new RowIndexStep($input, new AddRowIndexTransformer($this->column), onlyRises: true)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return array_values(array_diff($wanted, [$this->column]));
    }
}
