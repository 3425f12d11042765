<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Sets;

use Flow\ETL\Functions\Join\Equality;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Functions\Join\Junction;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Distinct;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\Union;
use Flow\ETL\Planning\Logical\Shorthand;
use Flow\ETL\Values\Join\JoinType;

/**
 * Gives two inputs the same columns. A union then takes one after the other, and the other kinds are an anti or a semi
 * join on all columns, in which null equals null.
 *
 * @internal
 */
final class SetOperation extends Shorthand
{
    public function __construct(
        public readonly SetKind $kind,
        private readonly Budget $joining,
        private readonly Budget $grouping,
    ) {}

    public function takesAnyColumns(): bool
    {
        return $this->kind === SetKind::unionByName;
    }

    public function details(): array
    {
        return ["Type: {$this->kind->name}"];
    }

    public function expand(array $inputs): LogicalPlan
    {
        $sides = (new CommonColumns($this->kind))->of($inputs[0], $inputs[1]);

        if ($this->kind === SetKind::union || $this->kind === SetKind::unionByName) {
            return new LogicalPlan(new Union(), [...self::parts($sides[0]), ...self::parts($sides[1])]);
        }

        $keys = array_map(
            static fn(string $name): Equality => new Equality($name, $name, isNullSafe: true),
            $sides[0]->schema()->names(),
        );
        $join = new Join(
            new Expression($keys === [] ? null : new Junction($keys)),
            $this->kind === SetKind::except ? JoinType::left_anti : JoinType::left_semi,
            $this->joining,
        );

        return (new LogicalPlan($join, $sides))->then(Distinct::ofRows($sides[0]->schema(), $this->grouping));
    }

    /** @return list<LogicalPlan> the inputs of a plain union, so that frames united in a loop make one node */
    private static function parts(LogicalPlan $side): array
    {
        return $side->node instanceof Union && $side->node->onlyAppends($side->inputs) ? $side->inputs : [$side];
    }
}
