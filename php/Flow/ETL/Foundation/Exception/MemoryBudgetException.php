<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** Spilling cannot help, because what has to be in memory at once is more than the budget. */
final class MemoryBudgetException extends RuntimeException
{
    /**
     * @internal
     * @param string $what such as "The rows of one repartition() key"
     */
    public static function cannotFit(string $what, int $bytes): self
    {
        return new self(sprintf(
            '%s do not fit in the memory budget of %s MB. Raise it with the memoryLimit() of the algorithm, '
            . 'with maxMemory() in the config or with FLOW_MAX_MEMORY, and keep memory_limit above it.',
            $what,
            round($bytes / 1_000_000, 3),
        ));
    }

    /** @internal */
    public static function pastMemoryLimit(int $bytes): self
    {
        return new self(sprintf("Values of %s MB, in one row or one batch, need more memory than PHP's memory_limit leaves. "
        . 'Raise it, drop the large column, or ask for fewer rows at once.', round($bytes / 1_000_000, 1)));
    }
}
