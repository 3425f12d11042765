<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Optimizer\ColumnUse;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Values\Schema;

/** Has a join hold and give only the columns that something uses. The right side then asks its source for no others. */
final class PushProjectionThroughJoin implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        return ColumnUse::narrow($plan, Join::class, self::narrowed(...));
    }

    /** @param list<string> $wanted */
    private static function narrowed(Join $join, array $wanted, Schema $input, Schema $_output): Join
    {
        $needed = array_column($join->on->equalities(), 'right');

        foreach ($join->outputColumns($input) as $column) {
            if ($column->right !== null && in_array($column->name, $wanted, true)) {
                $needed[] = $column->right;
            }
        }

        $all = $join->rightSchema()->names();
        $kept = array_values(array_intersect($all, $needed));

        return $join->with(
            $kept === $all ? $join->right : $join->right->then(new Select(array_map(ColumnReference::of(...), $kept))),
            $wanted,
        );
    }
}
