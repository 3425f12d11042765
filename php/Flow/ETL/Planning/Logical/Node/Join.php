<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Join\Equality;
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
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Types;

/**
 * Joins its two inputs. Without a condition it is a cross join.
 *
 * @internal
 */
final class Join implements Source
{
    /**
     * @param ?list<string> $columns the output columns that are used downstream; null for all
     * @param ?JoinType $written if it gives fewer rows than the type that was written, which still settles its columns
     * @param bool $buildsLeft whether it hashes the left rows, and so gives its pairs in the order of the right ones
     */
    public function __construct(
        public readonly Expression $on,
        public readonly JoinType $type,
        public readonly Budget $budget,
        private readonly ?array $columns = null,
        private readonly ?JoinType $written = null,
        private readonly bool $buildsLeft = false,
    ) {}

    /** @param list<string> $columns */
    public function keeping(array $columns): self
    {
        return new self($this->on, $this->type, $this->budget, $columns, $this->written, $this->buildsLeft);
    }

    public function alsoKeeping(string $column): self
    {
        return $this->columns === null ? $this : $this->keeping([...$this->columns, $column]);
    }

    public function withoutPadding(): self
    {
        return new self($this->on, JoinType::inner, $this->budget, $this->columns, $this->type);
    }

    public function buildingLeft(): self
    {
        return new self($this->on, $this->type, $this->budget, $this->columns, $this->written, buildsLeft: true);
    }

    /** @return list<Equality> those that every pair meets, with no cast and with values that no expression tells apart */
    public function plainKeys(Schema $left, Schema $right): array
    {
        return array_values(array_filter(
            count($this->on->alternatives()) === 1 ? $this->on->equalities() : [],
            static function (Equality $equality) use ($left, $right): bool {
                $type = $left->get($equality->left)->type();

                return (
                    ColumnKind::of($type)->hasOneFormOfEachValue()
                    && Types::equal($type, $right->get($equality->right)->type())
                );
            },
        ));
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
            ...($this->buildsLeft ? ['Build side: left'] : []),
        ];
    }

    public function bind(array $inputs): PhysicalPlan
    {
        [$left, $right] = $inputs;
        $bound = new JoinBinder(
            $left->output(),
            $right->output(),
            $this->on,
            $this->written ?? $this->type,
            $this->columns,
        );
        $layout = $bound->layout->narrowedTo($this->type);
        $sides = [$left->then(...$bound->left->steps), $right->then(...$bound->right->steps)];

        return new PhysicalPlan(
            new JoinStep(
                $this->buildsLeft ? $layout->mirrored() : $layout,
                clone $this->budget,
                $this->details(),
                $this->buildsLeft,
            ),
            $this->buildsLeft ? array_reverse($sides) : $sides,
        );
    }

    /** @return list<JoinColumn> */
    public function outputColumns(Schema $left, Schema $right): array
    {
        return JoinColumns::of($left, $right, $this->on, $this->written ?? $this->type);
    }
}
