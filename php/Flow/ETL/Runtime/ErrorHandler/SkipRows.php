<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\ErrorHandler;

use Flow\ETL\Runtime\ErrorHandler;

/** Gives up the rows that cannot be read or transformed. A failing loader still ends the run. */
final class SkipRows implements ErrorHandler
{
    public function onExtraction(ExtractionError $error): ExtractionAction
    {
        return ExtractionAction::endSource;
    }

    public function onTransformation(TransformationError $error): TransformationAction
    {
        return TransformationAction::skipBatch;
    }

    public function onLoading(LoadingError $error): LoadingAction
    {
        return LoadingAction::propagate;
    }
}
