<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

/**
 * A step that needs all of its input before it gives a row.
 *
 * @internal
 */
interface Processor extends Step
{
    public const BATCH_SIZE = 1000;

    /** @return list<string> its settings, for `explain()` */
    public function details(): array;
}
