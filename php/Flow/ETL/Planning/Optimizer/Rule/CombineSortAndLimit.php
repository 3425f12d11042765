<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Rule;

use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Offset;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\TopN;
use Flow\ETL\Planning\Optimizer\Rule;

/** A sort and a limit, with or without an offset between them, become a top-N, which holds few rows. */
final class CombineSortAndLimit implements Rule
{
    public function apply(LogicalPlan $plan): LogicalPlan
    {
        /** @var list<Node> $nodes */
        $nodes = [];

        foreach ($plan->chain() as $node) {
            // A sort by an expression ends by dropping its key, which can wait until the rows are cut.
            $drop = $nodes[count($nodes) - 1] ?? null;
            $isCut = $node instanceof Limit || $node instanceof Offset;
            $waits = $isCut && $drop instanceof Drop && self::isSorted(array_slice($nodes, -3, -1));
            $nodes = $waits ? array_slice($nodes, 0, -1) : $nodes;

            $last = $nodes[count($nodes) - 1] ?? null;
            $secondLast = $nodes[count($nodes) - 2] ?? null;
            // A limit of 0 reads nothing, while a top-N would read, and could fail on, every row.
            $limit = $node instanceof Limit ? $node->limit : 0;

            if ($limit > 0 && $last instanceof Sort) {
                array_splice($nodes, -1, 1, [new TopN($last, $limit)]);
            } elseif ($limit > 0 && $last instanceof Offset && $secondLast instanceof Sort) {
                array_splice($nodes, -2, 1, [new TopN($secondLast, Limit::including($limit, $last->offset))]);
            } else {
                $nodes[] = $node;
            }

            if ($waits) {
                $nodes[] = $drop;
            }
        }

        return $plan->withChain($nodes);
    }

    /** @param list<Node> $nodes */
    private static function isSorted(array $nodes): bool
    {
        $last = array_pop($nodes);

        return ($last instanceof Offset ? array_pop($nodes) : $last) instanceof Sort;
    }
}
