<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

use Closure;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/**
 * Works out, from the result down to the source, which columns something further on uses.
 *
 * @internal
 */
final class ColumnUse
{
    /** @return list<string> of the source, in any order */
    public static function ofSource(LogicalPlan $plan): array
    {
        return self::used($plan, $plan->schemas())[0];
    }

    /**
     * Rewrites the nodes of one class.
     *
     * @template T of Node
     * @param class-string<T> $class
     * @param Closure(T, list<string>, Schema, Schema): Node $narrow gets what is used of a node's output, then the
     *     schemas of its input and its output
     */
    public static function narrow(LogicalPlan $plan, string $class, Closure $narrow): LogicalPlan
    {
        if (array_filter($plan->nodes, static fn(Node $node): bool => $node instanceof $class) === []) {
            return $plan;
        }

        $schemas = $plan->schemas();
        $used = self::used($plan, $schemas);
        $nodes = [];

        foreach ($plan->nodes as $index => $node) {
            $nodes[] = $node instanceof $class
                ? $narrow($node, $used[$index + 1], $schemas[$index], $schemas[$index + 1])
                : $node;
        }

        return new LogicalPlan($plan->read, $nodes);
    }

    /**
     * @param list<Schema> $schemas the input of each node, then the output of the last
     * @return array<int, list<string>> for each of those
     */
    private static function used(LogicalPlan $plan, array $schemas): array
    {
        $used = [count($plan->nodes) => $schemas[count($plan->nodes)]->names()];

        foreach (array_reverse($plan->nodes, true) as $index => $node) {
            $used[$index] = $node->needs($used[$index + 1], $schemas[$index]);
        }

        return $used;
    }
}
