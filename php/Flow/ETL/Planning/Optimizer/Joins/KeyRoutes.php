<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Joins;

use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\Node\Distinct;
use Flow\ETL\Planning\Logical\Node\FilterByKeys;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Optimizer\Origins;
use Flow\ETL\Planning\Optimizer\SideFilters;
use Flow\ETL\Planning\Physical\KeyTransfer;

/**
 * Takes key filters as far down a plan as their columns go unchanged, and never past a step that might notice.
 *
 * @internal
 */
final class KeyRoutes
{
    /** @param list<KeyTransfer> $filters */
    public static function push(LogicalPlan $plan, array $filters): LogicalPlan
    {
        // From the top down: each node passed, and the filters that stay above it.
        $passed = [];

        while ($filters !== [] && ($node = $plan->node) instanceof Node) {
            [$stay, $filters] = self::divided($plan, $node, $filters);
            array_push($passed, ...$node instanceof FilterByKeys ? [] : [[$node, $stay]]);
            $plan = $plan->inputs[0];
        }

        $plan = $filters === [] ? $plan : self::intoSource($plan, $filters);

        foreach (array_reverse($passed) as [$node, $stay]) {
            $plan = self::filtered($plan->then($node), $stay);
        }

        return $plan;
    }

    /**
     * @param list<KeyTransfer> $filters
     * @return array{list<KeyTransfer>, list<KeyTransfer>} those that stay and those that pass
     */
    private static function divided(LogicalPlan $part, Node $node, array $filters): array
    {
        // Filters that meet go on as one node.
        if ($node instanceof FilterByKeys) {
            return [[], [...$filters, ...$node->filters]];
        }

        [$stay, $pass, $isOpen] = [[], [], Effects::allowFewerRows($part)];

        foreach ($filters as $filter) {
            $column = $filter->column;
            $below = match (true) {
                !$isOpen => null,
                $node instanceof Aggregate => $node->keyBehind($column),
                $node instanceof Distinct => in_array($column, $node->columns, true) ? $column : null,
                default => Origins::behind($node, $column, $part->inputs[0]->physical()->output()),
            };

            if ($below === null) {
                $stay[] = $filter;
            } else {
                $pass[] = $filter->to($below);
            }
        }

        return [$stay, $pass];
    }

    /** @param list<KeyTransfer> $filters */
    private static function intoSource(LogicalPlan $plan, array $filters): LogicalPlan
    {
        $node = $plan->node;

        if (!Effects::allowFewerRows($plan)) {
            return self::filtered($plan, $filters);
        }

        if ($node instanceof Read) {
            $source = $node->extractor;
            // Skipping would change which rows an offset or a limit counts.
            $skips =
                $source instanceof FileSource
                && $node->limit === null
                && $node->offset === 0
                && !$source->skipsFirstRows()
                && !Effects::hasRejects($source);

            return self::filtered($plan, $filters, $skips ? $source->partitionColumns() : null);
        }

        [$stay, $below] = [[], array_map(static fn(): array => [], $plan->inputs)];
        $sides = $node instanceof Join ? new SideFilters($node, $plan->inputs[0], $plan->inputs[1]) : null;

        foreach ($filters as $filter) {
            $column = $filter->column;
            $names = array_filter(
                $sides?->namesOf($column) ?? array_map(static fn(LogicalPlan $input): ?string => $input->schema()->has(
                    $column,
                )
                        ? $column
                        : null, $plan->inputs),
                is_string(...),
            );
            array_push($stay, ...$names === [] ? [$filter] : []);

            foreach ($names as $position => $name) {
                $below[$position][] = $filter->to($name);
            }
        }

        return self::filtered(new LogicalPlan($node, array_map(self::push(...), $plan->inputs, $below)), $stay);
    }

    /**
     * @param list<KeyTransfer> $filters
     * @param ?list<string> $partitions null unless the plan is a read that may skip rows
     */
    private static function filtered(LogicalPlan $plan, array $filters, ?array $partitions = null): LogicalPlan
    {
        $filters = array_values(array_filter(
            $filters,
            static fn(KeyTransfer $filter): bool => (
                !$filter->readsText || in_array($filter->column, $partitions ?? [], true)
            ),
        ));

        return $filters === [] ? $plan : $plan->then(new FilterByKeys($filters, $partitions !== null));
    }
}
