<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

use Flow\ETL\Values\Sort\SortColumn;

/**
 * What a join asks beyond equal keys.
 *
 * @internal
 */
final class JoinCondition
{
    /**
     * @param non-empty-list<Lookup> $lookups a pair must be found by one of them; each has the join's keys among its own
     * @param ?PairTest $test what it must pass as well
     * @param ?SortColumn $latest of an as-of join: only the match that is last in this order counts
     * @param list<string> $lines for `explain()`
     */
    public function __construct(
        public readonly array $lookups,
        public readonly ?PairTest $test,
        public readonly ?SortColumn $latest,
        public readonly array $lines,
    ) {}
}
