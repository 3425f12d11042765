<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

use Flow\ETL\IO\Extractor\Criteria;

/**
 * An opened file source that the engine can read by itself.
 *
 * @internal
 */
interface NativeSource
{
    /** @return FileScan|string the scan, or why PHP has to read */
    public function nativeScan(Criteria $criteria): FileScan|string;
}
