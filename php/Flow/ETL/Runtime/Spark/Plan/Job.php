<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Physical\BranchStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Runtime\Spark\Files\FileSink;

/**
 * A subtree that runs on the cluster.
 *
 * @internal
 */
final class Job
{
    /** Null if it ends with a write, and runs for that. */
    public readonly ?Statement $query;

    /** Whether the query gives only the number of rows. */
    public readonly bool $isCount;

    /** @see Relation::$bytes */
    public readonly int $bytes;

    /**
     * @param bool $isWanted whether its rows are asked for
     * @param bool $isPulled whether they go to a local step, and not just to the caller
     */
    public function __construct(
        public readonly PhysicalPlan $plan,
        public readonly Script $script,
        Relation $relation,
        public readonly bool $isWanted,
        public readonly bool $isPulled,
    ) {
        $this->bytes = $relation->bytes;
        $rows = $relation->reading();
        $items = [];

        foreach ($plan->output()->all() as $position => $column) {
            $items[] = Bytes::ofText($rows->columns[$position], $column->type()) . " AS r{$position}";
        }

        $writes = array_filter(
            array_column($script->effects, 0),
            static fn(object $target): bool => $target instanceof FileSink,
        );
        $endsInWrite = $plan->operator instanceof WriteStep || $plan->operator instanceof BranchStep;
        $this->isCount = $items === [] || !$isWanted && $writes !== [];
        $select = $this->isCount ? $rows->sql(['count(*)']) : $rows->sql($items) . $rows->orderBy();
        $this->query = $isWanted || !$endsInWrite ? $script->statement($select) : null;
    }

    /** @return list<string> for `explain()` */
    public function lines(): array
    {
        $lines = [];

        foreach ($this->script->effects as [$target, $statement]) {
            array_push($lines, ...$statement->lines($target instanceof FileSink ? 'SQL of a write' : 'SQL of a count'));
        }

        return [...$lines, ...($this->query?->lines('SQL') ?? [])];
    }
}
