<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Constraint;
use Flow\ETL\Operators\Constraint\ColumnConstraint;
use Flow\ETL\Operators\Transformer\ConstraintTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Constrain implements Node
{
    /** @param list<Constraint> $constraints */
    public function __construct(
        private readonly array $constraints,
    ) {}

    public function details(): array
    {
        return [];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new ConstraintTransformer($input, $this->constraints)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        foreach ($this->constraints as $constraint) {
            array_push($wanted, ...$constraint instanceof ColumnConstraint ? $constraint->columns() : $input->names());
        }

        return $wanted;
    }
}
