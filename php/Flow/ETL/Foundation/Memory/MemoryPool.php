<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Memory;

use Flow\Native\Budget;

/**
 * What all the steps of one query hold of its budget, in PHP and in the extension.
 *
 * @internal
 */
final class MemoryPool
{
    private int $inPhp = 0;

    private ?Budget $native = null;

    public function __construct(
        public readonly int $bytes,
    ) {}

    /** For what a step in PHP holds. A negative number gives it back. */
    public function reserve(int $bytes): void
    {
        $this->inPhp += $bytes;
        $this->native?->holdInPhp($this->inPhp);
    }

    /** The bytes that steps hold, without the work in flight. */
    public function kept(): int
    {
        return $this->inPhp + ($this->native?->kept() ?? 0);
    }

    /** For each native pipeline of the query. */
    public function native(): Budget
    {
        if ($this->native === null) {
            $this->native = Budget::of($this->bytes);
            $this->native->holdInPhp($this->inPhp);
        }

        return $this->native;
    }
}
