<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

/**
 * A store in which files can be staged in a directory, and then published by renaming them.
 *
 * @internal
 */
interface DirectoryStore extends Store
{
    /** Creates one level. False if the directory was there already. */
    public function createDirectory(string $path): bool;

    /** Renames a file unless the name is taken. On a disk, one of the processes that race for a name gets true. */
    public function moveIfAbsent(string $from, string $to): bool;
}
