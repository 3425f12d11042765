<?php

declare(strict_types=1);

namespace Flow\Filesystem\DSL;

use Flow\Filesystem\Filesystem;
use Flow\Filesystem\FilesystemTable;
use Flow\Filesystem\Local\MemoryFilesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Local\StdOutFilesystem;
use Flow\Filesystem\Mount;
use Flow\Filesystem\Objects\ObjectFilesystem;
use Flow\Filesystem\Objects\Settings;
use Flow\Filesystem\Operations\Copy;
use Flow\Filesystem\Operations\Move;
use Flow\Filesystem\Operations\OperationOptions;
use Flow\Filesystem\Partition;
use Flow\Filesystem\Partitions;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Options;
use SensitiveParameter;

/**
 * A local path, made absolute now, or a URL.
 *
 * @param array<string, mixed>|Options $options for the filesystem
 */
function path(string $path, array|Options $options = []): Path
{
    return Path::from($path, $options);
}

/**
 * As `path()`, and a leading `~` is the home directory.
 *
 * @param array<string, mixed>|Options $options
 */
function path_real(string $path, array|Options $options = []): Path
{
    return Path::realpath($path, $options);
}

/** A `name=value` directory. */
function partition(string $name, ?string $value): Partition
{
    return new Partition($name, $value);
}

/** Several `name=value` directories. */
function partitions(Partition ...$partition): Partitions
{
    return new Partitions(...$partition);
}

/** The protocol of a filesystem of your own. */
function mount(string $protocol): Mount
{
    return new Mount($protocol);
}

/** The local disk, object stores and PHP's stream wrappers: what readers and writers use by default. */
function native_local_filesystem(string $protocol = 'file'): NativeLocalFilesystem
{
    return new NativeLocalFilesystem(new Mount($protocol));
}

/** Files in memory, such as `memory://orders.csv`. */
function memory_filesystem(string $protocol = 'memory'): MemoryFilesystem
{
    return new MemoryFilesystem(new Mount($protocol));
}

/**
 * An account of an object store with settings of its own, where the environment's will not do. Needs the extension.
 *
 * @param 's3'|'az'|'gs' $service
 * @param array<string, string|int|bool|null> $settings named as the variables are, such as `access_key_id`
 * @param ?string $protocol of its paths, if not the service's name
 */
function object_store_filesystem(
    string $service,
    #[SensitiveParameter]
    array $settings = [],
    ?string $protocol = null,
): ObjectFilesystem {
    return new ObjectFilesystem(new Settings($service, $settings), new Mount($protocol ?? $service));
}

/** Sends what is written to standard output. */
function stdout_filesystem(string $protocol = 'stdout'): StdOutFilesystem
{
    return new StdOutFilesystem(new Mount($protocol));
}

/** Filesystems by protocol. With no argument: the local one, one in memory and standard output. */
function fstab(Filesystem ...$filesystems): FilesystemTable
{
    return $filesystems === []
        ? new FilesystemTable(native_local_filesystem(), memory_filesystem(), stdout_filesystem())
        : new FilesystemTable(...$filesystems);
}

/** How many bytes `file_copy()` and `file_move()` take at once. */
function operation_options(int $chunkSize = 8192): OperationOptions
{
    return new OperationOptions($chunkSize);
}

/** Its `execute($from, $to)` copies a file between the table's filesystems. */
function file_copy(FilesystemTable $table, ?OperationOptions $options = null): Copy
{
    return new Copy($table, $options ?? new OperationOptions());
}

/** Its `execute($from, $to)` moves a file between the table's filesystems. */
function file_move(FilesystemTable $table, ?OperationOptions $options = null): Move
{
    return new Move($table, $options ?? new OperationOptions());
}
