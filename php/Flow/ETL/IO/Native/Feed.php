<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

use Flow\ETL\Foundation\Generators;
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
    /** @var Generator<int, Rows> */
    private readonly Generator $batches;

    private bool $hasStarted = false;

    /**
     * @param Generator<int, Rows> $batches
     * @param bool $isParallel whether the engine may cut batches and read ahead, which PHP code downstream would notice
     */
    public function __construct(
        Generator $batches,
        private readonly bool $isParallel = false,
    ) {
        $this->batches = Generators::relayed($batches);
    }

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
