<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Planning\Physical\PhysicalPlan;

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
        $counter = new SourceCounter($plan->scan);
        $this->counters[] = $counter;

        return new PhysicalPlan($plan->scan, [$counter, ...$plan->steps], $plan->handsOutRows, $plan->takesAnyBatches);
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
