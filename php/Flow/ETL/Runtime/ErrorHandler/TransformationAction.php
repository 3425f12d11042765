<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\ErrorHandler;

enum TransformationAction
{
    case propagate;

    /** The whole batch is dropped, its good rows too. */
    case skipBatch;
}
