<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Join\Equality;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Join\JoinBinder;
use Flow\ETL\Planning\Join\JoinColumn;
use Flow\ETL\Planning\Join\JoinColumns;
use Flow\ETL\Planning\Join\PairColumns;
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

    /** @return list<Equality> those that every pair meets, with no null, no cast and values that no expression tells apart */
    public function plainKeys(Schema $left, Schema $right): array
    {
        $keys = $this->on->keys();

        if ($this->on->test !== null) {
            array_push($keys, ...(new PairColumns($left, $right, $this->on))->equalColumns());
        }

        return array_values(array_filter($keys, static function (Equality $key) use ($left, $right): bool {
            [$first, $second] = [$left->get($key->left), $right->get($key->right)];

            return (
                ColumnKind::of($first->type())->hasOneFormOfEachValue()
                && Types::equal($first->type(), $second->type())
                && !($key->isNullSafe && $first->isNullable() && $second->isNullable())
            );
        }));
    }

    /**
     * @param list<string> $used of its output
     * @return array{list<string>, list<string>} the columns that it takes of each side, and maybe names that these lack
     */
    public function needs(array $used, Schema $left, Schema $right): array
    {
        $pairs = $this->on->columnPairs();
        $columns = $this->on->test === null ? null : new PairColumns($left, $right, $this->on);
        [$ofLeft, $ofRight] = $columns === null ? [[], []] : $columns->readBy($columns->conjuncts);
        $isUsed = array_flip($used);

        foreach ($this->outputColumns($left, $right) as $column) {
            if ($column->right !== null && isset($isUsed[$column->name])) {
                $ofRight[] = $column->right;
            }
        }

        // A right column keeps its suffix only beside the left one that it clashes with.
        $clashing = $this->on->suffix === ''
            ? []
            : array_map(fn(string $name): string => $this->on->prefix() . $name, $ofRight);

        return [
            [...$used, ...$ofLeft, ...$clashing, ...array_column($pairs, 'left')],
            [...$ofRight, ...array_column($pairs, 'right')],
        ];
    }

    public function isCross(): bool
    {
        return $this->on->test === null && $this->on->columnPairs() === [];
    }

    /** Whether a right row that is dropped sooner would let another match in its place. */
    public function isAsOf(): bool
    {
        return $this->on->asOf !== null;
    }

    public function details(): array
    {
        return [
            ...($this->isCross() ? ['Type: cross'] : ["Type: {$this->type->value}", "On: {$this->on->toString()}"]),
            ...($this->on->prefix() === '' ? [] : ["Prefix: {$this->on->prefix()}"]),
            ...($this->on->suffix === '' ? [] : ["Suffix: {$this->on->suffix}"]),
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
