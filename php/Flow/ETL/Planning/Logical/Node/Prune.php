<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/**
 * What the optimizer puts on an input of a join or a union: the columns that are used. It costs nothing once the
 * source gives no others.
 *
 * @internal
 */
final class Prune implements Node
{
    /** @param list<string> $columns */
    private function __construct(
        private readonly array $columns,
    ) {}

    /** @param list<string> $used in any order, and may name columns that the plan lacks */
    public static function to(array $used, LogicalPlan $plan): LogicalPlan
    {
        $all = $plan->schema()->names();
        $kept = array_keys(array_intersect_key(array_flip($all), array_flip($used)));

        return count($kept) === count($all) ? $plan : $plan->then(new self(array_map(strval(...), $kept)));
    }

    public function alsoKeeping(string $column): self
    {
        return new self([...$this->columns, $column]);
    }

    public function details(): array
    {
        return ['Keeps only: ' . implode(', ', $this->columns)];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return $input->count() === count($this->columns) ? [] : [Projection::prune($input, $this->columns)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $this->columns;
    }
}
