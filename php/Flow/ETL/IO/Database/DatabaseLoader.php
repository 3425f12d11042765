<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Flow\ETL\IO\Loader;

/** @internal */
interface DatabaseLoader extends Loader
{
    /** The same object for all loaders of one connection. */
    public function transaction(): SharedTransaction;
}
