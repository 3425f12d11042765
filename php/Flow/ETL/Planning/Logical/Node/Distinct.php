<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Transformer\DropDuplicatesTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Distinct implements Node
{
    /** @param non-empty-list<string> $columns */
    public function __construct(
        public readonly array $columns,
        private readonly Budget $budget,
    ) {}

    /** On all columns. Rows that have none are all equal. */
    public static function ofRows(Schema $input, Budget $budget): Node
    {
        $columns = $input->names();

        return $columns === [] ? new Limit(1) : new self($columns, $budget);
    }

    public function details(): array
    {
        return ['Distinct on: ' . implode(', ', $this->columns)];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new DropDuplicatesTransformer($input, $this->columns, clone $this->budget)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...$wanted, ...$this->columns];
    }
}
