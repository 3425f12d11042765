<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Select implements Node
{
    /** @param list<Reference> $columns */
    public function __construct(
        public readonly array $columns,
    ) {}

    public function details(): array
    {
        return [
            'Keeps only: '
                . implode(', ', array_map(static fn(Reference $column): string => $column->hasAlias()
                    ? "{$column->to()} as {$column->name()}"
                    : $column->to(), $this->columns)),
        ];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [Projection::select($input, $this->columns)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return array_map(static fn(Reference $column): string => $column->to(), $this->columns);
    }
}
