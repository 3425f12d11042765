<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Planning\Join\JoinBinder;
use Flow\ETL\Planning\Join\JoinColumn;
use Flow\ETL\Planning\Join\JoinColumns;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Planner;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema;

/**
 * A join with another frame's plan. Without a condition it is a cross join.
 *
 * @internal
 */
final class Join implements Node
{
    private ?PhysicalPlan $lowered = null;

    /** @param ?list<string> $columns the output columns that are used downstream; null for all */
    public function __construct(
        public readonly LogicalPlan $right,
        public readonly Expression $on,
        public readonly JoinType $type,
        private readonly Budget $budget,
        private readonly ?array $columns = null,
    ) {}

    /** @param ?list<string> $columns */
    public function with(LogicalPlan $right, ?array $columns = null): self
    {
        return new self($right, $this->on, $this->type, $this->budget, $columns ?? $this->columns);
    }

    public function isCross(): bool
    {
        return $this->on->condition === null;
    }

    public function details(): array
    {
        $condition = $this->on->condition;

        return [
            ...($condition === null ? ['Type: cross'] : ["Type: {$this->type->value}", "On: {$condition->toString()}"]),
            ...($this->on->prefix() === '' ? [] : ["Prefix: {$this->on->prefix()}"]),
        ];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        $prune = $this->columns === null ? null : Projection::prune($input, $this->needs($this->columns, $input));
        $right = $this->loweredRight();
        $bound = new JoinBinder($prune?->output() ?? $input, $right->output(), $this->on, $this->type, $this->columns);

        return [
            ...($prune === null || count($prune->indexes) === $input->count() ? [] : [$prune]),
            ...$bound->left->steps,
            new JoinStep(
                new PhysicalPlan($right->scan, [...$right->steps, ...$bound->right->steps], handsOutRows: true),
                $bound->layout,
                $this->budget,
                $this->details(),
            ),
        ];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...array_intersect($wanted, $input->names()), ...array_column($this->on->equalities(), 'left')];
    }

    public function rightSchema(): Schema
    {
        return $this->loweredRight()->output();
    }

    /** @return list<JoinColumn> */
    public function outputColumns(Schema $input): array
    {
        return JoinColumns::of($input, $this->rightSchema(), $this->on, $this->type);
    }

    /** Kept, because rules bind a plan many times, and would bind a join within a join many times more. */
    private function loweredRight(): PhysicalPlan
    {
        return $this->lowered ??= Planner::lower($this->right, Trigger::rows);
    }
}
