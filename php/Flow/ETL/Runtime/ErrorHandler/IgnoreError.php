<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\ErrorHandler;

use Flow\ETL\Runtime\ErrorHandler;

/** Goes on after every error that a handler is asked about, with a warning for a source that breaks off. */
final class IgnoreError implements ErrorHandler
{
    public function onExtraction(ExtractionError $error): ExtractionAction
    {
        trigger_error(
            "A source broke off, and the run goes on without the rest of its rows: {$error->cause->getMessage()}",
            E_USER_WARNING,
        );

        return ExtractionAction::endSource;
    }

    public function onTransformation(TransformationError $error): TransformationAction
    {
        return TransformationAction::skipBatch;
    }

    public function onLoading(LoadingError $error): LoadingAction
    {
        return LoadingAction::skipLoader;
    }
}
