<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\ErrorHandler;

enum LoadingAction
{
    case propagate;

    /** The batch goes on without this loader. A file loader or a cache is then left out of the whole run. */
    case skipLoader;
}
