<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Join\JoinColumn;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Optimizer\Conjuncts;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Planning\Optimizer\SideFilters;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/**
 * Moves a conjunct on the columns of one side of a join into that side, and copies one on keys to the other side.
 * Each side also gets what an OR over both implies for it.
 *
 * A conjunct stays if the join pads its side with nulls, since a row filtered out early would come back as padding,
 * unless some conjunct drops the padding: that makes it an inner join. It also stays if it can fail, since it would meet rows that the join drops.
 */
final class PushFilterThroughJoin implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $source = $plan->source();
        $join = $source->node;

        if (!$join instanceof Join || !Conjuncts::standIn($plan)) {
            return $plan;
        }

        $join = self::dropsPadding($plan, $source, $join) ? $join->withoutPadding() : $join;
        $sides = new SideFilters($join, $source->inputs[0], $source->inputs[1]);
        $nodes = Conjuncts::offer($plan, static fn(ScalarFunction $conjunct, bool $_isGuarded): bool => $sides->take(
            $conjunct,
        ));

        return $sides->plan()->then(...$nodes);
    }

    /** Whether a conjunct is not true for the nulls that a left or a right join pads with. */
    private static function dropsPadding(LogicalPlan $plan, LogicalPlan $source, Join $join): bool
    {
        if ($join->isAsOf() || $join->type !== JoinType::left && $join->type !== JoinType::right) {
            return false;
        }

        $padded = array_column(
            array_filter(
                $join->outputColumns($source->inputs[0]->schema(), $source->inputs[1]->schema()),
                static fn(JoinColumn $column): bool => ($column->left === null) === ($join->type === JoinType::left),
            ),
            'name',
        );
        $drops = static function (ScalarFunction $conjunct, bool $_isGuarded) use ($source, $padded): bool {
            $columns = Expressions::columns($conjunct) ?? [];

            return (
                array_diff($columns, $padded) === []
                && self::refusesNulls($conjunct, $source->schema()->keep(...$columns))
            );
        };

        return Conjuncts::count(Conjuncts::offer($plan, $drops)) < Conjuncts::count($plan->chain());
    }

    private static function refusesNulls(ScalarFunction $conjunct, Schema $schema): bool
    {
        $nulls = array_map(
            static fn(Definition $column): PhpColumn => new PhpColumn($column->type(), [null]),
            $schema->all(),
        );
        $batch = new Batch(Rows::of($schema, $nulls, 1), new PhpBackend());

        return in_array($batch->cut($batch->evaluate(Expressions::bind($conjunct, $schema))), [[false], [null]], true);
    }
}
