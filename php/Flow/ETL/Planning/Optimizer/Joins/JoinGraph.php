<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Joins;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Node\Count;
use Flow\ETL\Planning\Logical\Node\Distinct;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\SourceRows;
use Flow\ETL\Planning\Optimizer\Origins;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema\ColumnKind;

/**
 * A run of joins down the left side of a plan, as its inputs and the columns of theirs that must hold equal keys.
 * Input 0 is the left side of the lowest join, and input n the right side of the nth.
 *
 * @internal
 */
final class JoinGraph
{
    /** A longer run is taken in parts, which keeps planning linear. */
    private const MOST_JOINS = 24;

    /** @var non-empty-list<LogicalPlan> */
    public readonly array $inputs;

    /** Whether it is one join with a cast that can fail, so that only the partitions of a side can be skipped. */
    public readonly bool $castsKeys;

    /** @var non-empty-list<LogicalPlan> from the lowest up */
    private readonly array $joins;

    /** @var array<int, list<array{int, string}>> columns of which a row counts only if all hold its key */
    private array $classes = [];

    /** @var list<array{array{int, string}, array{int, string}}> a key that can be filtered but gives no filter, and the column that looks it up */
    private array $lookups = [];

    /** @param LogicalPlan $top a join */
    public function __construct(LogicalPlan $top)
    {
        $joins = [$top];

        while (count($joins) < self::MOST_JOINS && ($below = self::joinBelow($joins[0])) !== null) {
            array_unshift($joins, $below);
        }

        $this->joins = $joins;
        $this->castsKeys = !Effects::allowFewerRows($top);
        $this->inputs = [
            $joins[0]->inputs[0],
            ...array_map(static fn(LogicalPlan $join): LogicalPlan => $join->inputs[1], $joins),
        ];

        foreach ($joins as $position => $join) {
            assert($join->node instanceof Join, 'A graph is made of joins.');
            $this->castsKeys ? $this->addPartitions($join->node) : $this->add($position, $join, $join->node);
        }
    }

    /** @return list<array{string, int, string}> a column of the input, then another input and its column that can filter it */
    public function filtersOf(int $input): array
    {
        $filters = [];

        foreach ($this->classes as $members) {
            $tested = $members;

            foreach ($this->lookups as [$key, $by]) {
                array_push($tested, ...in_array($by, $members, true) ? [$key] : []);
            }

            foreach (array_filter($tested, static fn(array $key): bool => $key[0] === $input) as [, $column]) {
                foreach ($members as [$other, $keys]) {
                    array_push($filters, ...$other === $input ? [] : [[$column, $other, $keys]]);
                }
            }
        }

        return $filters;
    }

    /** @param array<int, LogicalPlan> $inputs with the same columns as before */
    public function over(array $inputs): LogicalPlan
    {
        $plan = $inputs[0];

        foreach ($this->joins as $position => $join) {
            $left = $position === 0 ? $plan : $join->inputs[0]->withSource($plan);
            $plan = new LogicalPlan($join->node, [$left, $inputs[$position + 1]]);
        }

        return $plan;
    }

    /** The next join down, if nothing on the way there would notice a row that is dropped sooner. */
    private static function joinBelow(LogicalPlan $join): ?LogicalPlan
    {
        $part = $join->inputs[0];

        while ($part->node instanceof Node && !$part->node instanceof Aggregate && !$part->node instanceof Count) {
            if ($part->node instanceof Distinct || !Effects::allowFewerRows($part)) {
                return null;
            }

            $part = $part->inputs[0];
        }

        return self::followsLeft($join) && self::followsLeft($part) ? $part : null;
    }

    /** Whether it is a join each of whose rows comes from a left row. */
    private static function followsLeft(LogicalPlan $part): bool
    {
        return (
            $part->node instanceof Join
            && !$part->node->type->keepsUnmatchedRight()
            && Effects::allowFewerRows($part)
        );
    }

    private function add(int $position, LogicalPlan $part, Join $join): void
    {
        if ($join->type === JoinType::full) {
            return;
        }

        foreach ($join->plainKeys($part->inputs[0]->schema(), $part->inputs[1]->schema()) as $equality) {
            [$left, $right] = [$this->origin($position, $equality->left), [$position + 1, $equality->right]];

            if ($left === null) {
                continue;
            }

            if ($join->type->dropsUnmatched()) {
                $this->unite($left, $right);
            } else {
                $join->type === JoinType::right ? $this->lookUp($left, $right) : $this->lookUp($right, $left);
            }
        }
    }

    /** A partition column is text unless it is declared, and is then often joined to integers or dates. */
    private function addPartitions(Join $join): void
    {
        $dropsRows = [!$join->type->keepsUnmatchedLeft(), !$join->type->keepsUnmatchedRight()];

        foreach ($join->on->keys() as $equality) {
            $names = [$equality->left, $equality->right];
            $kind = fn(int $side): ColumnKind => ColumnKind::of(
                $this->inputs[$side]->schema()->get($names[$side])->type(),
            );

            foreach ([[0, 1], [1, 0]] as [$side, $other]) {
                if (
                    $dropsRows[$side]
                    && !$equality->isNullSafe
                    && $kind($side) === ColumnKind::String
                    && in_array($kind($other), [ColumnKind::Integer, ColumnKind::Date], true)
                    && SourceRows::hasPartitions($this->inputs[$side])
                ) {
                    $this->lookUp([$side, $names[$side]], [$other, $names[$other]]);
                }
            }
        }
    }

    /**
     * @param array{int, string} $key
     * @param array{int, string} $by
     */
    private function lookUp(array $key, array $by): void
    {
        $this->lookups[] = [$key, $by];
        $this->unite($by);
    }

    /** @return ?array{int, string} where a column of that join's left side comes from, unless it is computed on the way or picked as of a time */
    private function origin(int $position, ?string $column): ?array
    {
        $part = $this->joins[$position]->inputs[0];

        while ($position > 0 && $column !== null) {
            [$node, $input] = [$part->node, $part->inputs[0]];

            if ($node instanceof Join) {
                $columns = array_column(
                    $node->outputColumns($input->schema(), $part->inputs[1]->schema()),
                    null,
                    'name',
                );

                if ($columns[$column]->left === null) {
                    return $node->isAsOf() ? null : [$position, (string) $columns[$column]->right];
                }

                $position--;
            } elseif ($node instanceof Node) {
                $column = Origins::behind($node, $column, $input->physical()->output());
            }

            $part = $input;
        }

        return $column === null ? null : [0, $column];
    }

    /** @param array{int, string} ...$keys */
    private function unite(array ...$keys): void
    {
        $united = [];

        foreach ($keys as $key) {
            foreach ($this->classes as $class => $members) {
                if (in_array($key, $members, true)) {
                    array_push($united, ...$members);
                    unset($this->classes[$class]);
                }
            }

            array_push($united, ...in_array($key, $united, true) ? [] : [$key]);
        }

        $this->classes[] = $united;
    }
}
