<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Batches that PHP makes, taken one at a time and only when the engine asks.
 *
 * @internal
 */
final class Feed implements Part
{
    private bool $hasStarted = false;

    /**
     * @param Generator<int, Rows> $batches
     * @param bool $isParallel whether the engine may cut batches and read ahead, which PHP code downstream would notice
     */
    public function __construct(
        private readonly Generator $batches,
        private readonly bool $isParallel = false,
    ) {}

    public function description(): string
    {
        return Plan::source(['fed' => ['parallel' => $this->isParallel]]);
    }

    public function answer(Request $request): Answer
    {
        if ($this->hasStarted) {
            $this->batches->next();
        }

        $this->hasStarted = true;

        return new Answer($this->batches->current());
    }
}
