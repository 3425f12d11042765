<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

/**
 * Reads a whole level of a tree in one call, which lets an implementation work in parallel.
 *
 * @internal
 */
interface DirectoryReader
{
    /**
     * Symbolic links count as what they point to. A directory that is gone is empty.
     *
     * @param list<string> $directories
     *
     * @return list<array{list<string>, list<string>}> for each, its file names and directory names, in any order
     */
    public function read(array $directories): array;
}
