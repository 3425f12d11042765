<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Flow\ETL\IO\Extractor\ArrayExtractor;
use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\RejectingSource;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\SeesBatches;
use Flow\ETL\Operators\SetsBatches;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\BatchSize;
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
    /** Null if the batches do not depend on the engine */
    private ?BatchSize $size;

    private bool $isFixed;

    private readonly Backend $backend;

    /** Whether an error handler or a loader of rejects learns which rows were worked on, and not only the result. */
    public readonly bool $hasRejects;

    /** Whether the next step must get a processor's rows in the same batches on every engine. */
    private bool $isCutDue = false;

    /** Follows the plan's spine from its source. The inputs of a union cut their own batches. */
    public function __construct(PhysicalPlan $plan, FlowContext $context)
    {
        $source = $plan->spine()[0]->operator;
        $this->backend = $context->backend();
        $this->hasRejects = $context->config->errorHandler() !== null || self::readsRejects($plan);
        $extractor = $source instanceof Scan ? $source->extractor : null;
        $this->size = $extractor instanceof FileExtractor ? $extractor->batchSize() : null;
        // The batches of any other source, such as a union or a branch, may have been set before it.
        $this->isFixed = $extractor instanceof ArrayExtractor ? $extractor->batchSize()->isExact : $this->size === null;
    }

    /** Whether the user may have set the batches, so that even wide ones stay whole. */
    public function isFixed(): bool
    {
        return $this->isFixed;
    }

    public static function sees(Step $step): bool
    {
        return $step instanceof SeesBatches || $step instanceof WriteStep && !$step->writesFiles();
    }

    public function pass(Step $step): void
    {
        $this->isCutDue = $this->hasRejects && $step instanceof Processor;
        $this->isFixed = $step instanceof SetsBatches || $this->isFixed && !$step instanceof Processor;
        $this->size = match (true) {
            $step instanceof SetsBatches => null,
            $step instanceof Processor => new BatchSize(Processor::BATCH_SIZE),
            default => $this->size,
        };
    }

    /**
     * @param Generator<int, Rows> $batches what the steps passed so far give
     * @return Generator<int, Rows>
     */
    public function cut(Generator $batches, bool $isSeen): Generator
    {
        return ($isSeen || $this->isCutDue) && $this->size !== null
            ? Batches::ofSize($batches, $this->size, $this->backend)
            : $batches;
    }

    private static function readsRejects(PhysicalPlan $plan): bool
    {
        foreach ($plan->operators(withBuildSides: false) as $operator) {
            foreach ($operator instanceof Scan ? Sources::within($operator->extractor) : [] as $source) {
                if ($source instanceof RejectingSource && $source->rejectLoader() !== null) {
                    return true;
                }
            }
        }

        return false;
    }
}
