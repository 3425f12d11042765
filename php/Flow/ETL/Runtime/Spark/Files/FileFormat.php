<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Files;

use Flow\ETL\Runtime\Spark\Sql\Unsendable;

/**
 * Has Spark read a format as the native engine does, from what that engine would be told of the source and its files.
 *
 * @internal
 */
interface FileFormat
{
    /**
     * @param list<SharedFile> $files
     *
     * @return iterable<array{SharedFile, Reading, positive-int}> those that may have rows, in order, each with a number
     *     that the positions of its rows stay below
     *
     * @throws Unsendable
     */
    public function readings(array $files): iterable;
}
