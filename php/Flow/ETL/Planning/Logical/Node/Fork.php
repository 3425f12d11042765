<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Planning\Physical\BranchInlet;
use Flow\ETL\Planning\Physical\BranchStep;
use Flow\ETL\Planning\Planner;
use Flow\ETL\Values\Schema;

/**
 * A side chain that ends in a write. The frame's own rows go on unchanged.
 *
 * @internal
 */
final class Fork implements Node
{
    /** @param list<Node> $nodes */
    public function __construct(
        public readonly array $nodes,
        private readonly Planner $planner,
    ) {}

    /** @param list<Node> $nodes */
    public function with(array $nodes): self
    {
        return new self($nodes, $this->planner);
    }

    public function details(): array
    {
        return [];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        $side = new LogicalPlan(new Read(new BranchInlet($input)), $this->nodes);

        return [new BranchStep($input, $this->planner->plan($side, Trigger::run))];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $input->names();
    }
}
