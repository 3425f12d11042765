<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\Planning\Logical\ConditionPlacement;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\PushedCondition;
use Flow\ETL\Planning\Optimizer\Origins;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Values\Schema;

/**
 * Moves conjuncts on partition columns into a file source, which then skips directories, and conjuncts on
 * body columns into a source that skips by statistics.
 *
 * It walks up from the source, tracking which columns are still the source's own under some name, and stops
 * at the first node whose result depends on which rows it is given.
 */
final class PushFilterIntoSource implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        $read = $plan->read;
        $source = $read->extractor;

        // A filter must not get ahead of a limit or an offset that another rule has already moved in.
        if (!$source instanceof FileSource || $read->limit !== null || $read->offset > 0 || $source->skipsFirstRows()) {
            return $plan;
        }

        $schema = $read->schema();
        $origins = array_combine($schema->names(), $schema->names());
        $pushed = $read->conditions;
        $guarded = false;
        $nodes = [];

        foreach ($plan->nodes as $node) {
            if (!$node instanceof Filter || $origins === []) {
                $origins = Origins::after($node, $origins);
                $nodes[] = $node;
                continue;
            }

            $kept = [];

            foreach ($node->conjuncts() as $conjunct) {
                $condition = self::push($conjunct, $origins, $source, $schema, $guarded);

                if ($condition !== null) {
                    $pushed[] = $condition;
                }

                if ($condition === null || $condition->placement === ConditionPlacement::pathsOnly) {
                    $kept[] = $conjunct;
                    $guarded = true;
                }
            }

            if ($kept !== []) {
                $nodes[] = Filter::of($kept);
            }
        }

        return new LogicalPlan($read->with(conditions: $pushed), $nodes);
    }

    /**
     * @param array<array-key, string> $origins
     * @param bool $guarded whether a condition that stays in the plan comes before this one
     */
    private static function push(
        ScalarFunction $conjunct,
        array $origins,
        FileSource $source,
        Schema $schema,
        bool $guarded,
    ): ?PushedCondition {
        $columns = Expressions::columns($conjunct) ?? [];

        if ($columns === [] || !$conjunct->deterministic() || array_diff($columns, array_keys($origins)) !== []) {
            return null;
        }

        $function = Expressions::renamed($conjunct, $origins);
        $sourceColumns = Expressions::columns($function) ?? [];
        $partitions = array_intersect($sourceColumns, $source->partitionColumns());
        $canFail = Expressions::canFail(Expressions::bind($function, $schema));

        $placement = match (true) {
            $partitions === [] => $source->skipsByStatistics() && !$canFail ? ConditionPlacement::rows : null,
            count($partitions) < count($sourceColumns) => null,
            !$canFail => ConditionPlacement::paths,
            $guarded => ConditionPlacement::pathsOnly,
            default => ConditionPlacement::pathsThenRows,
        };

        return $placement === null ? null : new PushedCondition($function, $placement);
    }
}
