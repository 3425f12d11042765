<?php

declare(strict_types=1);

namespace Flow\Filesystem;

use Flow\Filesystem\Path\Filter;
use Flow\Filesystem\Path\Filter\KeepAll;
use Generator;

/** A place that holds files. Readers and writers take one as `filesystem:`. */
interface Filesystem
{
    /** @param array<array-key, mixed> $configuration from normalize() */
    public static function fromArray(array $configuration): static;

    /** Adds to the end of a file, which is created if need be. */
    public function appendTo(Path $path): DestinationStream;

    /** The file appears whole at close(), which throws Exception\FileExistsException if the name is taken. */
    public function create(Path $path): DestinationStream;

    public function getSystemTmpDir(): Path;

    /** @return Generator<int, FileStatus> all that a pattern matches, or the one entry of a plain path */
    public function list(Path $path, Filter $pathFilter = new KeepAll()): Generator;

    public function mount(): Mount;

    /** Replaces any file of the new name. False if nothing was moved. */
    public function mv(Path $from, Path $to): bool;

    /** @return ?array<array-key, mixed> null if the filesystem has live state, which no array can rebuild */
    public function normalize(): ?array;

    public function readFrom(Path $path): SourceStream;

    /** Removes a file, a directory or all that a pattern matches. False if nothing was removed. */
    public function rm(Path $path, bool $recursive = true): bool;

    /** Of a pattern, that of its first match. */
    public function status(Path $path): ?FileStatus;

    public function supports(Path $path): bool;

    /** Replaces the file. */
    public function writeTo(Path $path): DestinationStream;
}
