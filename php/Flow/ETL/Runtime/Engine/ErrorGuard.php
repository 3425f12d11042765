<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Closure;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\StagingLoader;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Runtime\ErrorHandler;
use Flow\ETL\Runtime\ErrorHandler\ExtractionAction;
use Flow\ETL\Runtime\ErrorHandler\ExtractionError;
use Flow\ETL\Runtime\ErrorHandler\IgnoreError;
use Flow\ETL\Runtime\ErrorHandler\LoadingAction;
use Flow\ETL\Runtime\ErrorHandler\LoadingError;
use Flow\ETL\Runtime\ErrorHandler\SkipRows;
use Flow\ETL\Runtime\ErrorHandler\TransformationAction;
use Flow\ETL\Runtime\ErrorHandler\TransformationError;
use Flow\ETL\Runtime\RunLog;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Generator;
use Throwable;

/**
 * Runs the parts of a plan under an error handler. Each guard catches only what its own part throws, so the handler
 * hears of an error once.
 *
 * @internal
 */
final class ErrorGuard
{
    private bool $hasSourceGivenRows = false;

    private bool $hasSourceFailed = false;

    public function __construct(
        private readonly ErrorHandler $handler,
        private readonly Backend $backend,
        private readonly RunLog $log,
    ) {}

    /** Whether the handler is the user's code, which would notice when it is asked and in what order. */
    public function isUsersOwn(): bool
    {
        return !$this->handler instanceof SkipRows && !$this->handler instanceof IgnoreError;
    }

    /** Whether the run may go on after a source or a loader has failed, so that their errors must be told apart. */
    public function coversIo(): bool
    {
        return !$this->handler instanceof SkipRows;
    }

    /**
     * @param Generator<int, Rows> $batches what the scan gives
     * @return Generator<int, Rows>
     */
    public function scan(Scan $scan, Generator $batches): Generator
    {
        try {
            foreach ($batches as $rows) {
                $this->hasSourceGivenRows = true;

                yield $rows;
            }
        } catch (Throwable $failure) {
            $this->hasSourceFailed = true;

            if (
                $failure instanceof CorruptedRecordException
                || $failure instanceof InferredSchemaException
                || $this->handler->onExtraction(new ExtractionError($failure, $scan->extractor))
                    === ExtractionAction::propagate
            ) {
                throw $failure;
            }
        }
    }

    /**
     * @param iterable<Rows> $batches
     * @return ?Generator<int, Rows> null for a step that cannot pass over a row, such as a sort or a check
     */
    public function step(Step $step, iterable $batches): ?Generator
    {
        return $step instanceof WriteStep ? $this->write($step->loader, $batches) : null;
    }

    /** @param Closure(Rows, int): Outcome $apply a row step */
    public function skipping(Closure $apply): SkippingStep
    {
        return new SkippingStep($apply, $this->skips(...), $this->backend);
    }

    private function skips(Throwable $failure, Rows $row): bool
    {
        // It would hear of the row twice if the run started over.
        $this->log->hasRowLeft = $this->log->hasRowLeft || $this->isUsersOwn();
        $action = $this->handler->onTransformation(new TransformationError($failure, $row));
        $this->log->skippedRows += (int) ($action === TransformationAction::skipBatch);

        return $action === TransformationAction::skipBatch;
    }

    /**
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows>
     */
    private function write(Loader $loader, iterable $batches): Generator
    {
        $isLeftOut = false;

        foreach ($batches as $rows) {
            try {
                if (!$isLeftOut) {
                    $loader->load($rows, $this->backend);
                }
            } catch (Throwable $failure) {
                if (
                    $this->handler->onLoading(new LoadingError($failure, $loader, $rows)) === LoadingAction::propagate
                ) {
                    throw $failure;
                }

                // Once discarded, it has nothing to publish when the run closes it.
                if ($loader instanceof StagingLoader) {
                    $loader->discard();
                    $isLeftOut = true;
                }
            }

            yield $rows;
        }

        // A source that could not be read at all is not an empty one, and must not replace what is stored.
        if ($this->hasSourceFailed && !$this->hasSourceGivenRows && $loader instanceof StagingLoader) {
            $loader->discard();
        }
    }
}
