<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\SeesBatches;
use Flow\ETL\Operators\SetsBatches;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Gives user code the same batches on every engine. The native one reads files and emits results in morsels, whose
 * size depends on the data, so rows from those are cut to the source's or the processor's batch size.
 * Batches from a step that sets them itself reach user code as they are.
 *
 * @internal
 */
final class Batching
{
    /**
     * @param int $position of the step that gets the batches, or the count of steps for the plan's output
     * @param Generator<int, Rows> $batches
     *
     * @return Generator<int, Rows>
     */
    public static function before(int $position, PhysicalPlan $plan, Generator $batches, Backend $backend): Generator
    {
        $step = $plan->steps[$position] ?? null;
        $isSeen = $step === null
            ? $plan->handsOutRows && !$plan->takesAnyBatches
            : $step instanceof SeesBatches || $step instanceof WriteStep && $step->layout === null;
        $size = $plan->scan->extractor instanceof FileExtractor ? $plan->scan->extractor->batchSize() : null;

        foreach (array_slice($plan->steps, 0, $position) as $earlier) {
            $size = match (true) {
                $earlier instanceof SetsBatches => null,
                $earlier instanceof Processor => Processor::BATCH_SIZE,
                default => $size,
            };
        }

        return $isSeen && $size !== null ? Batches::ofSize($batches, $size, $backend) : $batches;
    }
}
