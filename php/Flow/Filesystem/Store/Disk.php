<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

/**
 * What only a local disk can do. Its paths, and no others, may be given to the system: to Attributes, or to the engine.
 *
 * @internal
 */
interface Disk extends DirectoryStore
{
    /** Adds bytes to the end of a file, which is created if need be. */
    public function append(string $path, string $bytes): void;

    public function isLink(string $path): bool;

    /**
     * Locks a directory without waiting.
     *
     * @return Lock|false|null false if it is locked already or gone, null if it cannot be locked at all
     */
    public function lock(string $directory): Lock|false|null;

    /** As lock(), for a file that is created if need be. */
    public function lockFile(string $path): Lock|false|null;

    /** The path with its symbolic links resolved, or null if it leads nowhere. */
    public function realPath(string $path): ?string;

    /** @param list<string> $paths files or directories, which are on stable storage when this returns */
    public function sync(array $paths): void;
}
