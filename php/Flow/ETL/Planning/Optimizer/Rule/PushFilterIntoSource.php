<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\Planning\Logical\ConditionPlacement;
use Flow\ETL\Planning\Logical\Implication;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\PushedCondition;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Optimizer\Conjuncts;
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

            array_push($pushed, ...$conjunct instanceof Any ? self::implied($conjunct, $source, $schema) : []);

            return $placement !== null && $placement !== ConditionPlacement::pathsOnly;
        });

        return $pushed === $read->conditions
            ? $plan
            : (new LogicalPlan($read->with(conditions: $pushed)))->then(...$nodes);
    }

    /** @return list<PushedCondition> what an OR over several columns says of each, which is the form that sources skip by */
    private static function implied(Any $conjunct, FileSource $source, Schema $schema): array
    {
        $conditions = [];
        $columns = count(Expressions::columns($conjunct) ?? []) > 1 ? Expressions::columns($conjunct->operands[0]) : [];

        foreach ($columns ?? [] as $column) {
            $isPartition = in_array($column, $source->partitionColumns(), true);
            $implied = $isPartition || $source->skipsByStatistics()
                ? Implication::of(
                    $conjunct,
                    static fn(ScalarFunction $part): bool => (
                        Expressions::columns($part) === [$column]
                        && !Expressions::canFail(Expressions::bind($part, $schema))
                    ),
                )
                : null;

            if ($implied !== null) {
                $conditions[] = new PushedCondition(
                    $implied,
                    $isPartition ? ConditionPlacement::pathsOnly : ConditionPlacement::implied,
                );
            }
        }

        return $conditions;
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
