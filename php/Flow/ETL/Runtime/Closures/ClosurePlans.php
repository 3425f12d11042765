<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Closures;

use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Planning\Logical\Blame;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Composed;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\Fork;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Rename;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\UntypedClosure;
use Flow\ETL\Planning\Planner;
use Flow\ETL\Runtime\FlowContext;

/**
 * Makes a plan with untyped closures fit for the planner, by running it as far as each and reading on from the results.
 *
 * @internal
 */
final class ClosurePlans
{
    public static function started(LogicalPlan $plan, Planner $planner, FlowContext $context): LogicalPlan
    {
        $start = static fn(LogicalPlan $input): LogicalPlan => self::started($input, $planner, $context);
        $source = $plan->source();
        // The side of a fork cannot run ahead of the frame that it branches from.
        $started = $source->node instanceof Fork
            ? $source->over($start($source->inputs[0]))
            : $source->mapInputs($start);
        $chain = $plan->chain();

        $isGuessed = false;

        foreach ($chain as $position => $node) {
            if ($node instanceof UntypedClosure) {
                $limit = self::limit(array_slice($chain, $position + 1));
                $results = new ClosureResults($started, $node, $limit, $planner, $context);
                $isGuessed = $isGuessed || $node->column === null && $results->isEmpty();
                $started = LogicalPlan::read($results);

                continue;
            }

            $started = $started->then($node);

            if ($isGuessed) {
                self::requireColumns($started, $planner);
            }
        }

        return $started;
    }

    /**
     * A closure may be slow or have effects, so it is spared the rows that a limit after it would drop.
     *
     * @param list<Node> $after
     */
    private static function limit(array $after): ?Limit
    {
        foreach ($after as $node) {
            if (
                !$node instanceof Select
                && !$node instanceof Rename
                && ($node instanceof Composed ? $node->verb : $node::class) !== Drop::class
            ) {
                // With no row there would be no types.
                return $node instanceof Limit ? new Limit(max(1, $node->limit)) : null;
            }
        }

        return null;
    }

    /** After a `map()` of no rows, a missing column is no slip of the pen. */
    private static function requireColumns(LogicalPlan $plan, Planner $planner): void
    {
        try {
            $planner->optimize($plan);
        } catch (SchemaDefinitionNotFoundException $missing) {
            throw Blame::on(
                $plan->node,
                new SchemaDefinitionNotFoundException(
                    'map() got no rows, so the columns that it would give are not known. Give it a schema as its second argument.',
                    previous: $missing,
                ),
            );
        }
    }
}
