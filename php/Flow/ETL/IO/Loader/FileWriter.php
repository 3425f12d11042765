<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Values\Rows;

/**
 * Turns the rows of one run into staged files.
 *
 * @internal
 */
interface FileWriter
{
    /** Lets go of buffers and open files. The staging directory is removed by its owner. */
    public function abort(): void;

    /** Completes every file and adds it to the staged write. One without partitions has a file even with no rows. */
    public function finish(): void;

    /** @param Rows $rows all input columns, the partition columns included */
    public function write(Rows $rows): void;
}
