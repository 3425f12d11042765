<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\Planning\Logical\ConditionPlacement;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\ExpandColumn;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Rename;
use Flow\ETL\Planning\Logical\Node\RenameEach;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\UnpackColumn;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Planning\Logical\PushedCondition;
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
                $origins = self::originsAfter($node, $origins);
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

    /**
     * @internal
     * @param array<array-key, string> $origins the source column behind each name
     * @return array<array-key, string> empty if no filter can move past the node
     */
    public static function originsAfter(Node $node, array $origins): array
    {
        if ($node instanceof Select) {
            $selected = [];

            foreach ($node->columns as $column) {
                $selected += self::copy($origins, $column->to(), $column->name());
            }

            return $selected;
        }

        if ($node instanceof RenameEach) {
            $names = array_map(static fn(int|string $name): string => $node->rename(
                (string) $name,
            ), array_keys($origins));

            return array_combine($names, $origins);
        }

        if ($node instanceof WithColumn && $node->function->deterministic()) {
            $copied = is_string($node->column) && $node->function instanceof ColumnReference
                ? self::copy($origins, $node->function->column, $node->name)
                : [];

            return $copied + array_diff_key($origins, [$node->name => true]);
        }

        return match (true) {
            $node instanceof Rename => self::copy($origins, $node->from, $node->to)
                + array_diff_key($origins, [$node->from => true]),
            $node instanceof Drop => array_diff_key($origins, array_flip($node->columns)),
            ($node instanceof ExpandColumn || $node instanceof UnpackColumn) && $node->function->deterministic()
                => array_diff_key($origins, array_flip($node->changes())),
            $node instanceof Sort => $origins,
            default => [],
        };
    }

    /**
     * @param array<array-key, string> $origins
     * @return array<array-key, string>
     */
    private static function copy(array $origins, string $from, string $to): array
    {
        return array_key_exists($from, $origins) ? [$to => $origins[$from]] : [];
    }
}
