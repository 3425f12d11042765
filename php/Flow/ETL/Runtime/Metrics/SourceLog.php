<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;

/**
 * Counts the rows of every source of a run.
 *
 * @internal
 */
final class SourceLog
{
    /** @var list<SourceCounter> */
    private array $counters = [];

    public function watch(PhysicalPlan $plan): PhysicalPlan
    {
        $spine = $plan->spine();
        $first = array_shift($spine);
        $watched = $first->operator instanceof Scan
            ? $first->then($this->counters[] = new SourceCounter($first->operator))
            : new PhysicalPlan($first->operator, array_map($this->watch(...), $first->inputs));

        // The right side of a join is watched when it runs.
        foreach ($spine as $node) {
            $watched = new PhysicalPlan($node->operator, [$watched, ...array_slice($node->inputs, 1)]);
        }

        return $watched;
    }

    /** @return list<SourceStatistics> */
    public function statistics(): array
    {
        return array_map(
            static fn(SourceCounter $counter): SourceStatistics => $counter->statistics(),
            $this->counters,
        );
    }
}
