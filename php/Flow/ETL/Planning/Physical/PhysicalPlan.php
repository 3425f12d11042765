<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

use Flow\ETL\Operators\Step;
use Flow\ETL\Values\Schema;

/** @internal */
final class PhysicalPlan
{
    /**
     * @param list<Step> $steps
     * @param bool $handsOutRows false if nobody looks at the rows that leave the last step
     * @param bool $takesAnyBatches whether those go to the native engine, which needs no size of batch
     */
    public function __construct(
        public readonly Scan $scan,
        public readonly array $steps,
        public readonly bool $handsOutRows,
        public readonly bool $takesAnyBatches = false,
    ) {}

    public function output(): Schema
    {
        return $this->steps === [] ? $this->scan->schema : $this->steps[count($this->steps) - 1]->output();
    }
}
