<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\Planning\Logical\ConditionPlacement;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\PushedCondition;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Optimizer\Conjuncts;
use Flow\ETL\Planning\Optimizer\ImpliedConditions;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Values\Schema;

/**
 * Moves conjuncts on partition columns into a file source, which then skips directories, and conjuncts on
 * body columns into a source that skips by statistics.
 */
final class PushFilterIntoSource implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $read = $plan->source()->node;
        $source = $read instanceof Read ? $read->extractor : null;

        // A filter must not get ahead of a limit or an offset that another rule has already moved in.
        if (
            !$read instanceof Read
            || !$source instanceof FileSource
            || $read->limit !== null
            || $read->offset > 0
            || $source->skipsFirstRows()
            || !Conjuncts::standIn($plan)
        ) {
            return $plan;
        }

        $schema = $read->schema();
        $pushed = $read->conditions;
        $nodes = Conjuncts::offer($plan, static function (ScalarFunction $conjunct, bool $isGuarded) use (
            $source,
            $schema,
            &$pushed,
        ): bool {
            $placement = self::placement($conjunct, $source, $schema, $isGuarded);

            if ($placement !== null) {
                $pushed[] = new PushedCondition($conjunct, $placement);
            }

            array_push($pushed, ...$conjunct instanceof Any ? ImpliedConditions::of($conjunct, $source, $schema) : []);

            return $placement !== null && $placement !== ConditionPlacement::pathsOnly;
        });

        return $pushed === $read->conditions
            ? $plan
            : (new LogicalPlan($read->with(conditions: $pushed)))->then(...$nodes);
    }

    private static function placement(
        ScalarFunction $conjunct,
        FileSource $source,
        Schema $schema,
        bool $isGuarded,
    ): ?ConditionPlacement {
        $columns = Expressions::columns($conjunct) ?? [];
        $partitions = array_intersect($columns, $source->partitionColumns());
        $canFail = Expressions::canFail(Expressions::bind($conjunct, $schema));

        return match (true) {
            $partitions === [] => $source->skipsByStatistics() && !$canFail ? ConditionPlacement::rows : null,
            count($partitions) < count($columns) => null,
            !$canFail => ConditionPlacement::paths,
            $isGuarded => ConditionPlacement::pathsOnly,
            default => ConditionPlacement::pathsThenRows,
        };
    }
}
