<?php

declare(strict_types=1);

namespace Flow\ETL\Planning;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Planning\Physical\PhysicalPlan;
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

    public function inWrittenOrder(): self
    {
        return new self($this->optimizer->inWrittenOrder(), $this->backend, $this->resources);
    }

    public function optimize(LogicalPlan $plan): LogicalPlan
    {
        $opened = $plan->open($this->backend, $this->resources);

        // Binding the plan as written makes its errors the same whatever the rules do.
        $opened->schema();

        return $this->optimizer->optimize($opened);
    }

    public function plan(LogicalPlan $plan): PhysicalPlan
    {
        $optimized = $this->optimize($plan);
        $optimized->schema();

        return $optimized->physical();
    }
}
