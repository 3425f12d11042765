<?php

declare(strict_types=1);

namespace Flow\Filesystem;

/**
 * The steps that listings and commits are made of. Paths are in the form of Path::path().
 * A step that fails throws Exception\RuntimeException, naming the path.
 */
interface Filesystem
{
    /** Adds bytes to the end of a file, which is created if need be. */
    public function append(string $path, string $bytes): void;

    /** Creates one level. False if the directory was there already. */
    public function createDirectory(string $path): bool;

    public function exists(string $path): bool;

    /** Follows symbolic links. */
    public function isDirectory(string $path): bool;

    public function isLink(string $path): bool;

    /**
     * Locks a directory without waiting.
     *
     * @return Lock|false|null false if it is locked already or gone, null if it cannot be locked at all
     */
    public function lock(string $directory): Lock|false|null;

    /** Renames a file in one step, replacing any file of that name. */
    public function move(string $from, string $to): void;

    /** Renames a file unless the name is taken. Of several processes that race for a name, one gets true. */
    public function moveIfAbsent(string $from, string $to): bool;

    /** @return list<string> the names in a directory, in any order; none if it does not exist */
    public function names(string $directory): array;

    public function read(string $path): string;

    /** The path with its symbolic links resolved, or null if it leads nowhere. */
    public function realPath(string $path): ?string;

    /** Removes a file. One that is already gone is no failure. */
    public function remove(string $path): void;

    /** Removes a directory if it is empty, and tells whether it did. */
    public function removeDirectory(string $path): bool;

    /** @param list<string> $paths files or directories, which are on stable storage when this returns */
    public function sync(array $paths): void;
}
