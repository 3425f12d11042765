<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\ErrorHandler;

enum ExtractionAction
{
    case propagate;

    /** The run goes on as if the source had no more rows. */
    case endSource;
}
