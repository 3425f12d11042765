<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Join\JoinBinder;
use Flow\ETL\Planning\Join\JoinColumn;
use Flow\ETL\Planning\Join\JoinColumns;
use Flow\ETL\Planning\Logical\Source;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema;

/**
 * Joins its two inputs. Without a condition it is a cross join.
 *
 * @internal
 */
final class Join implements Source
{
    /** @param ?list<string> $columns the output columns that are used downstream; null for all */
    public function __construct(
        public readonly Expression $on,
        public readonly JoinType $type,
        private readonly Budget $budget,
        private readonly ?array $columns = null,
    ) {}

    /** @param list<string> $columns */
    public function keeping(array $columns): self
    {
        return new self($this->on, $this->type, $this->budget, $columns);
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

    public function bind(array $inputs): PhysicalPlan
    {
        [$left, $right] = $inputs;
        $bound = new JoinBinder($left->output(), $right->output(), $this->on, $this->type, $this->columns);

        return new PhysicalPlan(new JoinStep($bound->layout, clone $this->budget, $this->details()), [
            $left->then(...$bound->left->steps),
            $right->then(...$bound->right->steps),
        ]);
    }

    /** @return list<JoinColumn> */
    public function outputColumns(Schema $left, Schema $right): array
    {
        return JoinColumns::of($left, $right, $this->on, $this->type);
    }
}
