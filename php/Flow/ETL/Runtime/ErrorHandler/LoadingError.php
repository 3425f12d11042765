<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\ErrorHandler;

use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Rows;
use Throwable;

final class LoadingError
{
    public function __construct(
        public readonly Throwable $cause,
        public readonly Loader $loader,
        public readonly Rows $rows,
    ) {}
}
