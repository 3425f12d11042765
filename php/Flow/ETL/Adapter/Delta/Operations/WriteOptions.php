<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Operations;

use Flow\ETL\Adapter\Delta\Files\NewFiles;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Filesystem\SaveMode;

/** @internal */
final class WriteOptions
{
    public bool $addsColumns = false;

    /** @var list<string> none unless the write is a merge */
    public array $keys = [];

    /** @var positive-int */
    public int $maxRowsPerFile = NewFiles::ROWS_PER_FILE;

    /** Null unless one was chosen. */
    public ?SaveMode $mode = null;

    /** @var ?list<string> null for those of the table */
    public ?array $partitionColumns = null;

    public function mode(): SaveMode
    {
        if ($this->keys === []) {
            return $this->mode ?? SaveMode::ExceptionIfExists;
        }

        return ($this->mode ?? SaveMode::Append) === SaveMode::Append
            ? SaveMode::Append
            : throw new InvalidArgumentException(
                'mergeOn() says by itself which rows are replaced. Leave saveMode() out.',
            );
    }
}
