<?php

declare(strict_types=1);

namespace Flow\ETL\Planning;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Planning\Physical\PartitionFilter;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Values\Column\Backend;

/**
 * Takes a frame's plan through the optimizer to the steps that an engine runs.
 *
 * @internal
 */
final class Planner
{
    public function __construct(
        private readonly Optimizer $optimizer,
        private readonly Backend $backend,
        private readonly Resources $resources,
    ) {}

    public function optimize(LogicalPlan $plan): LogicalPlan
    {
        $opened = $plan->open($this->backend, $this->resources);

        // Binding the plan as written makes its errors the same whatever the rules do.
        $opened->bind();

        return $this->optimizer->optimize($opened);
    }

    public function plan(LogicalPlan $plan, Trigger $trigger): PhysicalPlan
    {
        return self::lower($this->optimize($plan), $trigger);
    }

    public static function lower(LogicalPlan $optimized, Trigger $trigger): PhysicalPlan
    {
        $read = $optimized->read;
        $conditions = $read->rowConditions();
        $filter = $conditions === [] ? [] : Filter::of($conditions)->steps($read->schema(), afterWrite: false);

        return new PhysicalPlan(
            new Scan($read->extractor, self::criteria($read), $read->schema(), $read->pushedDetails()),
            array_values(array_merge($filter, ...$optimized->bind())),
            handsOutRows: $trigger !== Trigger::run,
        );
    }

    private static function criteria(Read $read): Criteria
    {
        $paths = $read->pathConditions();
        $schema = $read->schema();

        return new Criteria(
            // The source cannot tell how many rows it takes to fill a limit that comes after a filter.
            $read->rowConditions() === [] ? $read->limit : null,
            $read->offset,
            $read->columns,
            array_map(static fn(ScalarFunction $condition): ScalarFunction => Expressions::bind(
                $condition,
                $schema,
            ), $read->bodyConditions()),
            $paths === [] ? null : new PartitionFilter($paths, $read->sourceSchema()),
        );
    }
}
