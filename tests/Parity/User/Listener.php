<?php

declare(strict_types=1);

namespace Flow\Tests\Parity\User;

use Flow\ETL\Runtime\ErrorHandler;
use Flow\ETL\Runtime\ErrorHandler\ExtractionAction;
use Flow\ETL\Runtime\ErrorHandler\ExtractionError;
use Flow\ETL\Runtime\ErrorHandler\LoadingAction;
use Flow\ETL\Runtime\ErrorHandler\LoadingError;
use Flow\ETL\Runtime\ErrorHandler\TransformationAction;
use Flow\ETL\Runtime\ErrorHandler\TransformationError;

/** A user's error handler: it notes each call, and lets a number of rows go before it gives up. */
final class Listener implements ErrorHandler
{
    private array $calls = [];

    public function __construct(
        private readonly int $patience,
    ) {}

    public function onExtraction(ExtractionError $error): ExtractionAction
    {
        $this->calls[] = [$error->cause->getMessage()];

        return ExtractionAction::endSource;
    }

    public function onTransformation(TransformationError $error): TransformationAction
    {
        $this->calls[] = [$error->cause->getMessage(), $error->rows->toArray()];

        return count($this->calls) > $this->patience
            ? TransformationAction::propagate
            : TransformationAction::skipBatch;
    }

    public function onLoading(LoadingError $error): LoadingAction
    {
        $this->calls[] = [$error->cause->getMessage(), $error->rows->toArray()];

        return LoadingAction::skipLoader;
    }

    /** What it has heard since the last call. */
    public function take(): array
    {
        return array_splice($this->calls, 0);
    }
}
