<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Logical\Implication;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Native\StringType;

/**
 * Collects the conjuncts that can be tested before a join, for each of its sides.
 *
 * @internal
 */
final class SideFilters
{
    /** @var array<array-key, string> by output column, the left column that a conjunct may read in its place */
    private array $leftNames = [];

    /** @var array<array-key, string> */
    private array $rightNames = [];

    /** @var list<ScalarFunction> */
    private array $left = [];

    /** @var list<ScalarFunction> */
    private array $right = [];

    public function __construct(
        private readonly Join $join,
        private readonly LogicalPlan $leftInput,
        private readonly LogicalPlan $rightInput,
    ) {
        $twins = $this->twinKeys();

        foreach ($join->outputColumns($leftInput->schema(), $rightInput->schema()) as $column) {
            if ($column->left !== null && !$join->type->keepsUnmatchedRight()) {
                $this->leftNames[$column->name] = $column->left;
                $twin = $twins[$column->left] ?? null;
                $this->rightNames += $twin === null ? [] : [$column->name => $twin];
            } elseif ($column->right !== null && !$join->type->keepsUnmatchedLeft()) {
                $this->rightNames[$column->name] = $column->right;
                $twin = array_search($column->right, $twins, true);
                $this->leftNames += $twin === false ? [] : [$column->name => (string) $twin];
            }
        }
    }

    /**
     * @param ScalarFunction $conjunct on the output of the join
     * @return bool whether it need not be tested after the join
     */
    public function take(ScalarFunction $conjunct): bool
    {
        $left = self::translated($conjunct, $this->leftNames, $this->leftInput->schema());
        $right = self::translated($conjunct, $this->rightNames, $this->rightInput->schema());
        array_push(
            $this->left,
            ...$left !== [] ? $left : self::implied($conjunct, $this->leftNames, $this->leftInput->schema()),
        );
        array_push(
            $this->right,
            ...$right !== [] ? $right : self::implied($conjunct, $this->rightNames, $this->rightInput->schema()),
        );

        // An outer join has only the columns of its kept side mapped, so whatever fits a twin fits that side too.
        return $left !== [] || $right !== [];
    }

    /** @return array{?string, ?string} the columns of the left and of the right side that can be tested in its place */
    public function namesOf(string $column): array
    {
        return [$this->leftNames[$column] ?? null, $this->rightNames[$column] ?? null];
    }

    /** The join, with a filter on each side that has taken a conjunct. */
    public function plan(): LogicalPlan
    {
        return new LogicalPlan($this->join, [
            $this->left === [] ? $this->leftInput : $this->leftInput->then(Filter::of($this->left)),
            $this->right === [] ? $this->rightInput : $this->rightInput->then(Filter::of($this->right)),
        ]);
    }

    /** @return array<array-key, string> right key by left key, where no expression can tell matching values apart */
    private function twinKeys(): array
    {
        $twins = [];

        [$left, $right] = [$this->leftInput->schema(), $this->rightInput->schema()];

        foreach ($this->join->plainKeys($left, $right) as $equality) {
            if (
                !self::isMarked($left->get($equality->left)->type())
                && !self::isMarked($right->get($equality->right)->type())
            ) {
                $twins[$equality->left] = $equality->right;
            }
        }

        return $twins;
    }

    /**
     * @param array<array-key, string> $names
     * @return list<ScalarFunction> what an OR over both sides says of one, in its names
     */
    private static function implied(ScalarFunction $conjunct, array $names, Schema $side): array
    {
        $implied = $conjunct instanceof Any
            ? Implication::of(
                $conjunct,
                static fn(ScalarFunction $part): bool => self::translated($part, $names, $side) !== [],
            )
            : null;

        return $implied === null ? [] : [Expressions::renamed($implied, $names)];
    }

    /** The planner may refuse for such text what it allows for its twin. */
    private static function isMarked(Type $type): bool
    {
        return $type instanceof StringType && ($type->ambiguity !== null || $type->misordering !== null);
    }

    /**
     * @param array<array-key, string> $names
     * @return list<ScalarFunction> the conjunct in the names of a side, or nothing if it cannot go there
     */
    private static function translated(ScalarFunction $conjunct, array $names, Schema $side): array
    {
        if (array_diff(Expressions::columns($conjunct) ?? [], array_keys($names)) !== []) {
            return [];
        }

        $renamed = Expressions::renamed($conjunct, $names);

        return Expressions::canFail(Expressions::bind($renamed, $side)) ? [] : [$renamed];
    }
}
