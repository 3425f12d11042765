<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\SourceStream;

/**
 * The steps that listings and commits are made of. Paths are in the form of Path::location(), and the top directory
 * lacks its final slash. A step that fails throws Exception\RuntimeException, naming the path.
 *
 * @internal
 */
interface Store
{
    /** As write(), but the file appears at close(), which throws FileExistsException if the name is taken. */
    public function create(string $path): DestinationStream;

    public function exists(string $path): bool;

    /** @return list<string> as names(), less the directories if those cost more to find */
    public function fileNames(string $directory): array;

    /** Equal for stores in which one path is one file. */
    public function identity(): string;

    /** Follows symbolic links. */
    public function isDirectory(string $path): bool;

    /**
     * @return array<string, array{list<string>, list<string>}> the file names and directory names of this directory,
     *     and of any below it that came with the same request
     */
    public function levels(string $directory): array;

    /** Renames a file, replacing any file of that name. */
    public function move(string $from, string $to): void;

    /** @return list<string> the names in a directory, in any order; none if it does not exist */
    public function names(string $directory): array;

    public function open(string $path): SourceStream;

    /** Removes a file. One that is already gone is no failure. */
    public function remove(string $path): void;

    /** Removes a directory if it is empty, and tells whether it did. */
    public function removeDirectory(string $path): bool;

    /** Null unless it is a regular file. */
    public function size(string $path): ?int;

    /** Replaces a file, in a directory that is there. */
    public function write(string $path): DestinationStream;
}
