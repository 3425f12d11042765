<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Runtime\ErrorHandler\ExtractionAction;
use Flow\ETL\Runtime\ErrorHandler\ExtractionError;
use Flow\ETL\Runtime\ErrorHandler\LoadingAction;
use Flow\ETL\Runtime\ErrorHandler\LoadingError;
use Flow\ETL\Runtime\ErrorHandler\TransformationAction;
use Flow\ETL\Runtime\ErrorHandler\TransformationError;

/** Decides what a run does about an error. Corrupted records and failed checks never reach it. */
interface ErrorHandler
{
    public function onExtraction(ExtractionError $error): ExtractionAction;

    public function onTransformation(TransformationError $error): TransformationAction;

    public function onLoading(LoadingError $error): LoadingAction;
}
