<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Values\Rows;
use Throwable;

/**
 * The rows that a batch gave before its first bad row, and what was wrong with that one.
 *
 * @internal
 */
final class Outcome
{
    /**
     * @param ?int $failedRow the bad row's position in the batch, if the step knows it
     * @param bool $isLast whether the step wants no further batch
     */
    public function __construct(
        public readonly Rows $rows,
        public readonly ?Throwable $failure = null,
        public readonly ?int $failedRow = null,
        public readonly bool $isLast = false,
    ) {}

    /** @param Rows $rows what the batch gave */
    public static function of(Rows $rows, Batch $batch, int $firstRowIndex, Step $step): self
    {
        $failure = $batch->failure($firstRowIndex);

        return new self($rows, $failure === null ? null : Culprits::note($failure, $step), $batch->count);
    }
}
