<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\ErrorHandler;

enum TransformationAction
{
    case propagate;

    /** Drops the rows of the error, which are the one that failed. */
    case skipBatch;
}
