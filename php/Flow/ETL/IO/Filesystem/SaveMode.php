<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Filesystem;

/** What a write does with a partition that already exists. */
enum SaveMode: string
{
    case Append = 'append';
    case ExceptionIfExists = 'exception_if_exists';
    case Ignore = 'ignore';
    case Overwrite = 'overwrite';
    case Replace = 'replace';

    /** @internal */
    public function replacesFiles(): bool
    {
        return $this === self::Overwrite || $this === self::Replace;
    }
}
